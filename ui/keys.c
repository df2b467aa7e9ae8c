#include "ui/keys.h"

#include "analysis/analysis.h"
#include "base/text.h"

enum {
    SCROLL_MARGIN = 3
};

const struct binding BINDINGS[] = {
    {"Enter", ACTION_OPEN, .help = "show the line in the source, by this ranker", .view = "compare",
     .hint = "open"},
    {"f", ACTION_RANKER, .help = "add or remove a column", .view = "compare", .hint = "columns"},
    {"a", ACTION_GAN, .help = "add or remove this ranker with the GAN", .view = "compare",
     .hint = "GAN"},
    {"A", ACTION_AUGMENTER, .help = "likewise, with another augmenter", .view = "compare"},
    {"j Down", ACTION_DOWN, .help = "follow an edge down", .view = "graph"},
    {"k Up", ACTION_UP, .help = "follow an edge up", .view = "graph"},
    {"Tab Shift-Tab", ACTION_PANE, .help = "pick which edge to follow", .view = "graph",
     .hint = "edge"},
    {"o Space", ACTION_EXPAND, .help = "open more of the line's neighbours", .view = "graph",
     .hint = "open"},
    {"z", ACTION_FOLD, .help = "fold them away", .view = "graph"},
    {"+ =", ACTION_GROW, .help = "grow the subgraph", .view = "graph", .hint = "grow"},
    {"-", ACTION_SHRINK, .help = "shrink it", .view = "graph"},
    {"m", ACTION_WEIGHTS, .help = "weigh edges by mask or by attention", .view = "graph",
     .hint = "weights"},
    {"s", ACTION_SCOPE, .help = "explain this line, or the whole failure again", .view = "graph",
     .hint = "scope"},
    {"<", ACTION_PAN_LEFT, .help = "pan left; the wheel and PgUp and PgDn pan too",
     .view = "graph"},
    {">", ACTION_PAN_RIGHT, .help = "pan right", .view = "graph"},
    {"Enter", ACTION_OPEN, .help = "show the line in the source; 3 comes back", .view = "graph",
     .hint = "source"},
    {"l Right", ACTION_RIGHT, .help = "the next state, round the loop", .view = "trace",
     .hint = "step"},
    {"h Left", ACTION_LEFT, .help = "the state before", .view = "trace"},
    {"Tab", ACTION_PANE, .help = "the next counterexample; the tests view picks any run",
     .view = "trace", .hint = "other"},
    {"Enter", ACTION_OPEN, .help = "show the hottest line that fired", .view = "trace",
     .hint = "source"},
    {"Enter F", ACTION_FOCUS, .help = "rank by this failure alone, or by all again",
     .view = "tests", .hint = "focus"},
    {"x", ACTION_EXCLUDE, .help = "exclude the test, or count it again", .view = "tests",
     .hint = "exclude"},

    {"n", ACTION_NEXT, .help = "next suspect, or match during a search", .hint = "next"},
    {"N", ACTION_PREVIOUS, .help = "previous suspect or match"},
    {"H", ACTION_HOTTEST, .help = "the hottest line"},
    {"f", ACTION_RANKER, .help = "pick the formula, or another ranker", .hint = "formula"},
    {"a", ACTION_GAN, .help = "GAN augmentation on or off", .hint = "GAN"},
    {"A", ACTION_AUGMENTER, .help = "pick an augmenter"},
    {"L", ACTION_LEVEL, .help = "rank lines, functions or files"},
    {"t", ACTION_TEST_CODE, .help = "rank test code too, or not", .subjects = SUBJECT_PROGRAM},
    {"x", ACTION_CHECK, .help = "mark as checked; n then skips it"},
    {"e", ACTION_EDIT, .help = "open the line in $VISUAL or $EDITOR", .hint = "edit",
     .subjects = SUBJECT_PROGRAM | SUBJECT_MODEL},
    {"r", ACTION_RUN, .help = "run the tests again", .hint = "rerun", .subjects = SUBJECT_PROGRAM},
    {"r", ACTION_RELOAD, .help = "check the model again", .hint = "recheck",
     .subjects = SUBJECT_MODEL},
    {"p", ACTION_PROBE, .help = "probe: try small changes on a copy", .hint = "probe",
     .subjects = SUBJECT_PROGRAM},
    {"]", ACTION_FAULT, .help = "rank each likely fault in turn"},
    {"d", ACTION_DEBUG, .help = "debug a failing test, stopped at the line", .hint = "debug",
     .subjects = SUBJECT_PROGRAM},
    {"/", ACTION_SEARCH, .help = "search"},
    {":", ACTION_GO_TO_LINE, .help = "go to a line, or to FILE:LINE"},
    {"w", ACTION_WARNINGS, .help = "show warnings and what is left out"},
    {"Tab Shift-Tab", ACTION_PANE, .help = "change pane"},
    {"Enter", ACTION_OPEN, .help = "go into the source"},
    {"j Down", ACTION_DOWN, .help = "down"},
    {"k Up", ACTION_UP, .help = "up"},
    {"h Left", ACTION_LEFT, .help = "left"},
    {"l Right", ACTION_RIGHT, .help = "right"},
    {"PgDn Space Ctrl-F", ACTION_PAGE_DOWN, .help = "a page down"},
    {"PgUp Ctrl-B", ACTION_PAGE_UP, .help = "a page up"},
    {"Ctrl-D", ACTION_HALF_DOWN, .help = "half a page down"},
    {"Ctrl-U", ACTION_HALF_UP, .help = "half a page up"},
    {"g Home", ACTION_FIRST, .help = "to the start"},
    {"G End", ACTION_LAST, .help = "to the end"},
    {"? F1", ACTION_HELP, .help = "this help"},
    {"Ctrl-L", ACTION_REPAINT, .help = "repaint"},
    {"Esc", ACTION_CANCEL, .help = "end a search, or cancel background work"},
    {"q", ACTION_BACK, .help = "go back, or quit"},
    {"Q Ctrl-C", ACTION_QUIT, .help = "quit"},
    {0},
};

char *key_spelling(const char *name) {
    const char *control = text_after(name, "Ctrl-");
    if (control)
        return g_ascii_isalpha(*control) && !control[1]
                   ? g_strdup_printf("Ctrl-%c", g_ascii_toupper(*control))
                   : NULL;
    if (g_utf8_validate(name, -1, NULL) && g_utf8_strlen(name, -1) == 1)
        return g_strdup(name);
    g_auto(GStrv) named = g_strsplit(
        "Up Down Left Right PgUp PgDn Home End Shift-Tab F1 Enter Backspace Tab Space Esc", " ",
        -1);
    for (char **known = named; *known; known++)
        if (g_ascii_strcasecmp(*known, name) == 0)
            return g_strdup(*known);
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
