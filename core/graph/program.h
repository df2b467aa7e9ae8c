// A program's source as its coverage describes it, from which execution graphs are built. Files are
// parsed when first needed. Any thread may use it.
#pragma once

#include "base/progress.h"
#include "graph/graph.h"
#include "syntax/flow.h"

// A value passes from one line of a subject's only file to another or, with 0, to what is checked.
struct dependence {
    uint32_t from, to;
    const char *variable; // NULL for a part of an expression
};

struct dependences {
    struct dependence *items;
    size_t count, capacity;
};

typedef struct program {
    const Spectrum *spectrum;
    const struct place_order *lines;
    Document **sources;                    // for each file; NULL where there is none
    const struct dependences *dependences; // unless NULL, these take the place of parsing

    GMutex lock; // of what follows, while it is being made
    struct place_order branches;
    Flow **flows; // NULL for a file without source, or in a language that has no rules
    bool *is_read;
} Program;

// Takes `sources`.
Program *program_new(const Spectrum *spectrum, const struct place_order *lines, Document **sources);
void program_free(Program *program);

// `failing` and `passing` count the runs that cover each line. NULL when cancelled.
Graph *program_graph(Program *program, const uint32_t *failing, const uint32_t *passing,
                     struct progress *progress, GError **error);
