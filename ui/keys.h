// One table says what each key asks for. The help screen and the key bar are made from it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum action {
    ACTION_NONE,

    ACTION_UP,
    ACTION_DOWN,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_HALF_UP,
    ACTION_HALF_DOWN,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_WHEEL, // by `value` rows
    ACTION_POINT, // at the row `value`
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_PANE,
    ACTION_OPEN,

    ACTION_VIEW, // whose key is `value`
    ACTION_NEXT,
    ACTION_PREVIOUS,
    ACTION_HOTTEST,
    ACTION_SEARCH,
    ACTION_GO_TO_LINE,

    ACTION_RANKER,
    ACTION_GAN,
    ACTION_AUGMENTER,
    ACTION_LEVEL,
    ACTION_TEST_CODE,
    ACTION_CHECK,
    ACTION_FOCUS,
    ACTION_EXCLUDE,

    ACTION_EXPAND,
    ACTION_FOLD,
    ACTION_GROW,
    ACTION_SHRINK,
    ACTION_WEIGHTS,
    ACTION_SCOPE,
    ACTION_PAN_LEFT,
    ACTION_PAN_RIGHT,

    ACTION_RUN,
    ACTION_RELOAD,
    ACTION_PROBE,
    ACTION_FAULT,
    ACTION_DEBUG,
    ACTION_EDIT,
    ACTION_WARNINGS,
    ACTION_HELP,
    ACTION_REPAINT,
    ACTION_CANCEL,
    ACTION_BACK,
    ACTION_QUIT,
};

// What a key or the mouse asks for.
struct event {
    enum action action;
    int pane; // under the mouse; 0 for a key
    long value;
};

struct binding {
    const char *keys; // names, separated by spaces
    enum action action;
    unsigned subjects; // that have it; 0 for all
    const char *help;
    const char *view; // the only view that has it, or NULL
    const char *hint; // for the key bar, or NULL
};

// Ends with a row that has no keys. A view's own bindings come before those that they hide.
extern const struct binding BINDINGS[];

// A key's name as the terminal gives it, from one in any case; NULL if there is no such key.
char *key_spelling(const char *name);

// Applies a movement to a position among `count` rows, of which `page` are in view. False for any
// other event.
bool event_moves(const struct event *event, size_t *position, size_t count, int page);

// Where a window of `page` rows must start, moving as little as it can, to show `position` with
// some rows around it.
size_t scroll_to(size_t top, size_t position, size_t count, int page);

// The next position in that direction, going round at the ends.
static inline size_t step_around(size_t position, int direction, size_t count) {
    return (position + (direction > 0 ? 1 : count - 1)) % count;
}
