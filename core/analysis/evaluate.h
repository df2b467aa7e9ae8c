// Measures methods on bugs whose faults are known. A corpus is a folder of bugs; a bug is a folder
// with its coverage, its results and a faults.txt. Only this file reads the answers.
#pragma once

#include "analysis/analysis.h"
#include "rank/metrics.h"

struct bug {
    char *folder;
    char *name;
    uint32_t group;
    uint32_t tests, failed;
    struct outcome *outcomes; // for each method
    GPtrArray *warnings;
    GError *error;
};

struct evaluation {
    // What to measure.
    const struct method *methods;
    size_t method_count;
    enum level level;
    const char *sources; // has a checkout for each bug, under the bug's name; may be NULL

    // A corpus is a group. One that mixes real bugs, which have an origin.txt, with seeded ones
    // is two.
    struct names groups;
    VEC(struct bug) bugs;
};

// `corpora` ends with NULL.
bool evaluation_run(struct evaluation *evaluation, char *const *corpora, struct progress *progress,
                    GError **error);
void evaluation_clear(struct evaluation *evaluation);

// One method's outcomes on a group, or on all bugs with NONE, in the order of the bugs.
struct outcome *evaluation_outcomes(const struct evaluation *evaluation, uint32_t group,
                                    size_t method, size_t *count);
