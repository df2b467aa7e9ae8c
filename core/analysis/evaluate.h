// Measures methods on bugs whose faults are known. A corpus is a folder of bugs; a bug is a folder
// with its coverage, its results and a faults.txt. Only this file reads the answers.
#pragma once

#include "analysis/analysis.h"
#include "rank/fitting.h"
#include "rank/significance.h"

struct bug {
    char *folder;
    char *name;
    uint32_t group;
    uint32_t tests, failed;
    struct outcome *outcomes; // for each method
    bool subgraph_has_fault, subgraph_is_faithful;
    struct example example;
    double commit_rank; // of the one that origin.txt says last changed the fault; 0 if unknown
    GPtrArray *warnings;
    GError *error;
};

struct evaluation {
    // What to measure.
    const struct method *methods;
    size_t method_count;
    enum level level;
    const char *sources; // has a checkout for each bug, under the bug's name; may be NULL
    uint32_t seed;
    bool with_subgraphs;
    bool keeps_clues;       // for fitting
    uint32_t least_failing; // bugs with fewer failing tests are passed over

    // A corpus is a group. One that mixes real bugs, which have an origin.txt, with seeded ones
    // is two.
    struct names groups;
    VEC(struct bug) bugs;
};

// `corpora` ends with NULL.
bool evaluation_run(struct evaluation *evaluation, char *const *corpora, struct progress *progress,
                    GError **error);
void evaluation_clear(struct evaluation *evaluation);

// Where there are several groups, one more stands for all bugs.
uint32_t evaluation_count_groups(const struct evaluation *evaluation);
const char *evaluation_group_name(const struct evaluation *evaluation, uint32_t group);

struct summary evaluation_summary(const struct evaluation *evaluation, uint32_t group,
                                  size_t method);

// What a method is compared with: the first that has its ranker, or else the first of all.
size_t evaluation_baseline(const struct evaluation *evaluation, size_t method);
struct comparison evaluation_compare(const struct evaluation *evaluation, uint32_t group,
                                     size_t method);

// Counts of bugs.
struct subgraph_summary {
    uint32_t faithful;   // masking the subgraph's edges lowers the prediction more than random ones
    uint32_t with_fault; // among the subgraph's lines
    double first_method; // has the fault among as many lines
};

struct subgraph_summary evaluation_subgraphs(const struct evaluation *evaluation, uint32_t group);

// The mean reciprocal rank of the commit to blame, by the last method; negative if none is known.
double evaluation_commit_mrr(const struct evaluation *evaluation, uint32_t group);
