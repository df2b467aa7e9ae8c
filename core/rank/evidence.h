// What rankers read: a spectrum, the runs of it that count, and how many of those cover each line.
// It never changes, so a ranking can be worked out in the background while the user moves on.
#pragma once

#include "base/memo.h"
#include "graph/program.h"
#include "probe/findings.h"
#include "rank/made_rows.h"

// ef, ep: failing and passing runs that cover an element; nf, np: those that do not.
struct counts {
    double ef, ep, nf, np;
    double failed, passed;
};

// Where to ask git. All may be NULL.
struct history {
    const char *root;
    const char *commit; // that the source is from; NULL for the working tree
    const char *since;  // the last good one
    bool has_coverage;  // otherwise a run's row has only its stack frames and the changes
};

// What passes from one evidence to the next. Formulas need none of it.
struct setting {
    uint32_t seed;
    Program *program;
    const index_vec *ranked; // the lines that count, in the order of their places
    const struct history *history;
    const finding_vec *findings;
    const struct ranker *own_ranker; // stands for the combined one, unless NULL
    void *subject;                   // for that ranker
};

typedef struct evidence {
    const Spectrum *spectrum;
    uint8_t *verdicts; // each run's; VERDICT_UNKNOWN for one that does not count
    uint32_t failed, passed;
    uint32_t *ef, *ep; // of real runs, like the totals
    MadeRows *made;    // or NULL

    struct setting setting;
    struct memo graph, gat, clues[2], past;
} Evidence;

// `excluded` is a bitset of runs, or NULL. With `earlier`, only the runs that differ from it are
// counted again.
Evidence *evidence_new(const Spectrum *spectrum, const uint64_t *excluded, const Evidence *earlier);

// A copy in which so many runs no longer count.
Evidence *evidence_without(const Evidence *evidence, const uint32_t *runs, size_t count);

Evidence *evidence_ref(Evidence *evidence);
void evidence_unref(Evidence *evidence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Evidence, evidence_unref)

// The runs that count, with that verdict or, for VERDICT_UNKNOWN, with either.
index_vec evidence_runs(const Evidence *evidence, enum verdict verdict);

// Those runs or, if there are more than `most`, an even sample of them.
index_vec evidence_sample(const Evidence *evidence, enum verdict verdict, size_t most);

// For each element of the layer, the runs with that verdict that cover it.
uint32_t *evidence_count_layer(const Evidence *evidence, enum layer layer, enum verdict verdict);

// The graph of what the failing runs cover. NULL when cancelled.
const Graph *evidence_graph(const Evidence *evidence, struct progress *progress, GError **error);

// With the made rows.
struct counts evidence_counts(const Evidence *evidence, uint32_t element);
