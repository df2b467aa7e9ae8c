// GNNExplainer (Ying et al., 2019): with the GAT fixed, soft masks on edges and features that keep
// its prediction. The `gefl` ranker adds their influence to the formula.
#pragma once

#include "rank/gat.h"

// The failing runs' graphs, and which of the GAT's outputs is explained.
typedef struct question {
    const Gat *gat;
    uint32_t node; // whose suspiciousness; NONE for the verdict
    Tape *tape;
    size_t run_count;
    struct run_graph runs[MOST_EXPLAINED_RUNS];
} Question;

Question question_new(const Gat *gat, uint32_t node);
void question_clear(Question *question);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Question, question_clear)

// That output as a logit, on average over the runs. Masks are as for gat_predict.
Tensor *question_answer(const Question *question, Tape *tape, const Tensor *edge_masks,
                        const Tensor *feature_masks);

typedef struct masks {
    float *edges;     // from 0 to 1; ABSENT_EDGE for one that none of the runs has
    float *attention; // of each edge, on average over blocks, heads and runs
    float features[GAT_FEATURES];
    float *nodes; // each one's formula score, joined with its influence
} Masks;

#define ABSENT_EDGE (-1.F)

// NULL when cancelled.
Masks *masks_learn(const Question *question, struct progress *progress, GError **error);
void masks_free(void *masks);

// Those of the verdict, which the GAT keeps.
const Masks *masks_of_failure(const Gat *gat, struct progress *progress, GError **error);

scorer gefl_scores;
