// Drawing code names a role, and the theme gives it colours and attributes.
#pragma once

#include "base/error.h"
#include "syntax/highlight.h"

enum {
    HEAT_STEPS = 7,
    NO_COLOUR = -1
};

enum role {
    // The first roles are the tokens of source code, and TOKEN_PLAIN is plain text.
    ROLE_TEXT = TOKEN_PLAIN,
    ROLE_DIM = TOKEN_COUNT,
    ROLE_STRONG,
    ROLE_ACCENT,
    ROLE_BAR,
    ROLE_BORDER,
    ROLE_SELECTED,
    ROLE_MARKED, // the selection of a pane that does not have the keys
    ROLE_MATCH,
    ROLE_FAILED,
    ROLE_PASSED,
    ROLE_WARNING,
    ROLE_CHANGED,
    ROLE_HEAT, // the coldest of HEAT_STEPS
    ROLE_COUNT = ROLE_HEAT + HEAT_STEPS,
};

struct style {
    int foreground, background;
    bool bold, underline, reverse, italic;
};

struct theme {
    struct style styles[ROLE_COUNT];
};

// `name` is a built-in theme, one in the user's themes folder, or the path of a file.
bool theme_load(struct theme *theme, const char *name, GError **error);

// The theme that suits the environment and a terminal with so many colours.
const char *theme_default_name(int colours);
