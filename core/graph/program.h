// A program's source as its coverage describes it, from which execution graphs are built. Files are
// parsed when first needed. Any thread may use it.
#pragma once

#include "base/progress.h"
#include "graph/graph.h"
#include "syntax/flow.h"

typedef struct program {
    const Spectrum *spectrum;
    const struct place_order *lines;
    Document **sources; // for each file; NULL where there is none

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
