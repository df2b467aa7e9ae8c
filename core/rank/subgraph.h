// The explanation: a connected part of the execution graph that carries the predicted failure.
#pragma once

#include "rank/explainer.h"

enum {
    USUAL_SUBGRAPH = 12,
    LARGEST_SUBGRAPH = 40
};

typedef struct explanation {
    const Graph *graph;
    const Masks *masks;
    Masks *own_masks;
    uint32_t line; // that it is about; NONE for the whole failure

    // Nodes in the order of growth, so that any number from the start are connected.
    index_vec nodes;

    // Logits of what is explained: with the edges among the first n nodes masked out, and with as
    // many masked out at random as the usual subgraph has.
    float without[LARGEST_SUBGRAPH + 1];
    float without_random;
} Explanation;

// A line that is not a ranked node gives no nodes. NULL when cancelled.
Explanation *explanation_new(const Evidence *evidence, uint32_t line, struct progress *progress,
                             GError **error);
void explanation_free(Explanation *explanation);

// The edges that the explained runs have among the nodes.
index_vec explanation_edges(const Explanation *explanation, const uint32_t *nodes, size_t count);

// The node's heaviest neighbour that is not among `nodes`, or NONE.
uint32_t explanation_best_neighbour(const Explanation *explanation, uint32_t node,
                                    const index_vec *nodes);

// Edges, end to end, that lead through the node: the strongest way in, and the strongest way on.
index_vec explanation_chain(const Explanation *explanation, const index_vec *edges, uint32_t node);
