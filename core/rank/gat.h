// A graph attention network that predicts a run's verdict from the run's part of the execution
// graph. Along the way it gives each node a suspiciousness.
#pragma once

#include "nn/graph_attention.h"
#include "rank/branches.h"
#include "rank/ranker.h"

enum {
    GAT_FEATURES = 9,
    GAT_BLOCKS = 2,
    MOST_EXPLAINED_RUNS = 3, // an even sample stands for the whole failure
};

extern const char *const GAT_FEATURE_NAMES[GAT_FEATURES];

struct gat_block {
    struct graph_attention attention;
    struct layer_norm norm;
    struct dense forward;
};

// Once trained, it is frozen, and any thread may use it.
typedef struct gat {
    const Evidence *evidence;
    const Graph *graph;
    BranchScores branches;
    float *line_scores;   // for each node, Ochiai's as a share of the highest
    float *branch_scores; // likewise, of its most suspicious branch
    uint64_t *is_ranked; // by node; the network sees no others, as test code gives the verdict away

    Model model;
    struct dense embedding, suspicion;
    Tensor *verdict;
    struct gat_block blocks[GAT_BLOCKS];
    struct memo masks; // of the whole failure
} Gat;

// One run's nodes and edges. It lives on a tape.
struct run_graph {
    uint32_t *nodes, *edge_numbers; // in the whole graph
    struct edge_list edges;
    Tensor *features, *labels;
};

struct prediction {
    Tensor *failure;   // a logit
    Tensor *suspicion; // a logit for each node
    Tensor *attention[GAT_BLOCKS];
};

// Trains it the first time. NULL when cancelled.
const Gat *gat_of(const Evidence *evidence, struct progress *progress, GError **error);

struct run_graph gat_run_graph(const Gat *gat, Tape *tape, uint32_t run);

// `edge_masks` has a row for each edge number, and `feature_masks` is one row. Either may be NULL.
struct prediction gat_predict(const Gat *gat, Tape *tape, const struct run_graph *run,
                              const Tensor *edge_masks, const Tensor *feature_masks);

// The higher of the node's two formula scores.
static inline float gat_formula_score(const Gat *gat, uint32_t node) {
    return MAX(gat->line_scores[node], gat->branch_scores[node]);
}

// A line's suspiciousness in the failing runs' graphs, on average.
scorer gat_scores;
