// The terminal interface.
#pragma once

#include "analysis/analysis.h"
#include "collect/collect.h"

struct ui_options {
    struct analysis_options analysis;
    const struct collection *collection; // to run in place of opening inputs, or NULL
    struct method method;
    enum level level;
    char **keys;       // "pressed=meant"; may be NULL
    const char *theme; // NULL: chosen to suit the terminal
    bool ascii, mouse;
};

// Whether there is a terminal that can show the interface, and a keyboard to read.
bool ui_has_terminal(void);

// Runs until the user quits. The terminal is as it was, however this ends.
bool ui_run(const struct ui_options *options, GError **error);
