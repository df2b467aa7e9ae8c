// The subcommands. Each is one file, and one row in main.c.
#pragma once

#include "src/options.h"

#define HOTLINE_VERSION "0.1.0"

// The options of every command that opens coverage.
#define INPUT_OPTIONS "include exclude save with-tests "

// And of those that show the result.
#define VIEW_OPTIONS "by augment level top format theme ascii no-mouse "

struct command {
    const char *name; // "" for the one that needs no name
    const char *usage;
    const char *summary;        // NULL for one that only scripts use
    const char *const *actions; // that its first argument chooses from, or NULL
    const char *options;        // long names, separated by spaces
    bool (*run)(const struct options *options, GError **error);
};

extern const struct command view_command, run_command, rank_command, explain_command, probe_command,
    commits_command, fit_command, rnn_command, smv_command, eval_command, export_command,
    manual_command, complete_command;

// Ends with NULL. The first is what runs when no other is named.
extern const struct command *const COMMANDS[];

// Takes the command's name out of `words`. Only -C and its folder may stand before it.
const struct command *command_take(char **words);

void help_print(const struct command *command);

// Whether to open the UI rather than print a report. It runs `collection` first, unless that is
// NULL.
bool view_is_wanted(const struct options *options);
bool view_open(const struct options *options, const struct collection *collection, GError **error);

// Finds bad usage before any long work.
bool rank_check_options(const struct options *options, GError **error);
bool rank_report(const struct options *options, Analysis *analysis, GError **error);
