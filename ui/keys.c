#include "ui/keys.h"

#include "base/text.h"

enum {
    SCROLL_MARGIN = 3
};

const struct binding BINDINGS[] = {
    {"Enter", ACTION_OPEN, "show the line in the source, by this ranker", "compare", "open"},
    {"f", ACTION_RANKER, "add or remove a column", "compare", "columns"},
    {"a", ACTION_GAN, "add or remove this ranker with the GAN", "compare", "GAN"},
    {"A", ACTION_AUGMENTER, "likewise, with another augmenter", "compare", NULL},
    {"j Down", ACTION_DOWN, "follow an edge down", "graph", NULL},
    {"k Up", ACTION_UP, "follow an edge up", "graph", NULL},
    {"Tab Shift-Tab", ACTION_PANE, "pick which edge to follow", "graph", "edge"},
    {"o Space", ACTION_EXPAND, "open more of the line's neighbours", "graph", "open"},
    {"z", ACTION_FOLD, "fold them away", "graph", NULL},
    {"+ =", ACTION_GROW, "grow the subgraph", "graph", "grow"},
    {"-", ACTION_SHRINK, "shrink it", "graph", NULL},
    {"m", ACTION_WEIGHTS, "weigh edges by mask or by attention", "graph", "weights"},
    {"s", ACTION_SCOPE, "explain this line, or the whole failure again", "graph", "scope"},
    {"<", ACTION_PAN_LEFT, "pan left; the wheel and PgUp and PgDn pan too", "graph", NULL},
    {">", ACTION_PAN_RIGHT, "pan right", "graph", NULL},
    {"Enter", ACTION_OPEN, "show the line in the source; 3 comes back", "graph", "source"},
    {"Enter F", ACTION_FOCUS, "rank by this failure alone, or by all again", "tests", "focus"},
    {"x", ACTION_EXCLUDE, "exclude the test, or count it again", "tests", "exclude"},

    {"n", ACTION_NEXT, "next suspect, or match during a search", NULL, "next"},
    {"N", ACTION_PREVIOUS, "previous suspect or match", NULL, NULL},
    {"H", ACTION_HOTTEST, "the hottest line", NULL, NULL},
    {"f", ACTION_RANKER, "pick the formula, or another ranker", NULL, "formula"},
    {"a", ACTION_GAN, "GAN augmentation on or off", NULL, "GAN"},
    {"A", ACTION_AUGMENTER, "pick an augmenter", NULL, NULL},
    {"L", ACTION_LEVEL, "rank lines, functions or files", NULL, NULL},
    {"t", ACTION_TEST_CODE, "rank test code too, or not", NULL, NULL},
    {"x", ACTION_CHECK, "mark as checked; n then skips it", NULL, NULL},
    {"e", ACTION_EDIT, "open the line in $VISUAL or $EDITOR", NULL, "edit"},
    {"r", ACTION_RUN, "run the tests again", NULL, "rerun"},
    {"p", ACTION_PROBE, "probe: try small changes on a copy", NULL, "probe"},
    {"]", ACTION_FAULT, "rank each likely fault in turn", NULL, NULL},
    {"d", ACTION_DEBUG, "debug a failing test, stopped at the line", NULL, "debug"},
    {"/", ACTION_SEARCH, "search", NULL, NULL},
    {":", ACTION_GO_TO_LINE, "go to a line, or to FILE:LINE", NULL, NULL},
    {"w", ACTION_WARNINGS, "show warnings and what is left out", NULL, NULL},
    {"Tab Shift-Tab", ACTION_PANE, "change pane", NULL, NULL},
    {"Enter", ACTION_OPEN, "go into the source", NULL, NULL},
    {"j Down", ACTION_DOWN, "down", NULL, NULL},
    {"k Up", ACTION_UP, "up", NULL, NULL},
    {"h Left", ACTION_LEFT, "left", NULL, NULL},
    {"l Right", ACTION_RIGHT, "right", NULL, NULL},
    {"PgDn Space Ctrl-F", ACTION_PAGE_DOWN, "a page down", NULL, NULL},
    {"PgUp Ctrl-B", ACTION_PAGE_UP, "a page up", NULL, NULL},
    {"Ctrl-D", ACTION_HALF_DOWN, "half a page down", NULL, NULL},
    {"Ctrl-U", ACTION_HALF_UP, "half a page up", NULL, NULL},
    {"g Home", ACTION_FIRST, "to the start", NULL, NULL},
    {"G End", ACTION_LAST, "to the end", NULL, NULL},
    {"? F1", ACTION_HELP, "this help", NULL, NULL},
    {"Ctrl-L", ACTION_REPAINT, "repaint", NULL, NULL},
    {"Esc", ACTION_CANCEL, "end a search, or cancel background work", NULL, NULL},
    {"q", ACTION_BACK, "go back, or quit", NULL, NULL},
    {"Q Ctrl-C", ACTION_QUIT, "quit", NULL, NULL},
    {0},
};

const struct binding *binding_find(const char *key, const char *view) {
    for (const struct binding *binding = BINDINGS; binding->keys; binding++)
        if (text_is_one_of(key, binding->keys) &&
            (!binding->view || g_strcmp0(binding->view, view) == 0))
            return binding;
    return NULL;
}

bool event_moves(const struct event *event, size_t *position, size_t count, int page) {
    long whole = MAX(page - 1, 1);
    long from = (long)*position;
    const long targets[] = {
        [ACTION_UP] = from - 1,
        [ACTION_DOWN] = from + 1,
        [ACTION_PAGE_UP] = from - whole,
        [ACTION_PAGE_DOWN] = from + whole,
        [ACTION_HALF_UP] = from - (whole + 1) / 2,
        [ACTION_HALF_DOWN] = from + (whole + 1) / 2,
        [ACTION_FIRST] = 0,
        [ACTION_LAST] = (long)count,
        [ACTION_WHEEL] = from + event->value,
        [ACTION_POINT] = event->value,
    };
    if (event->action < ACTION_UP || event->action > ACTION_POINT)
        return false;
    *position = (size_t)MAX(MIN(targets[event->action], (long)count - 1), 0);
    return true;
}

size_t scroll_to(size_t top, size_t position, size_t count, int page) {
    long margin = MIN(SCROLL_MARGIN, (page - 1) / 2);
    long start = MAX(MIN((long)top, (long)position - margin), (long)position + margin + 1 - page);
    return (size_t)MAX(MIN(start, (long)count - page), 0);
}
