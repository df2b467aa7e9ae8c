// The subcommands. Each is one file, and one row in main.c.
#pragma once

#include "src/options.h"

#define HOTLINE_VERSION "0.1.0"

// The options of every command that opens coverage.
#define INPUT_OPTIONS "include exclude save with-tests "

struct command {
    const char *name; // "" for the one that needs no name
    const char *usage, *summary;
    const char *options; // long names, separated by spaces
    bool (*run)(const struct options *options, GError **error);
};

extern const struct command view_command, rank_command, eval_command, export_command;
