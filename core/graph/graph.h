// The execution graph. A node is an element that a failing run covers, and an edge from one to
// another says that the first affects the second.
#pragma once

#include "spectrum/spectrum.h"

enum edge_kind {
    EDGE_DATA,
    EDGE_CONTROL,
    EDGE_CALL,
    EDGE_ORDER, // without source: it only comes before
    EDGE_KIND_COUNT
};

extern const char *const EDGE_KIND_NAMES[EDGE_KIND_COUNT];

struct edge {
    uint32_t from, to; // nodes
    enum edge_kind kind;
    uint32_t gate;     // a branch that a run must take to have the edge, or NONE
    const char *label; // such as the variable; may be NULL
};

struct node {
    uint32_t element;
    uint8_t traits;  // of syntax/flow.h
    bool is_outlet;  // what it does shows outside the graph
    bool has_syntax; // its edges come from source
};

typedef struct graph {
    const Spectrum *spectrum;
    VEC(struct node) nodes;
    uint32_t *node_of; // for each element, or NONE
    VEC(struct edge) edges;

    // Once finished, node n's edges are those from entering[n] up to entering[n + 1], and
    // outgoing[i] for i from leaving[n] up to leaving[n + 1].
    uint32_t *entering, *leaving, *outgoing;
} Graph;

Graph *graph_new(const Spectrum *spectrum);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

void graph_add_node(Graph *graph, struct node node);

// Ignores an edge from a node to itself, or with NONE at an end.
void graph_add_edge(Graph *graph, struct edge edge);

// Keeps one edge for each pair of nodes, that of the first kind, and indexes them.
void graph_finish(Graph *graph);

// Whether it carries a function's result to its caller.
bool edge_returns(const Graph *graph, const struct edge *edge);

static inline bool edge_is_open(const struct edge *edge, const struct run *run) {
    return edge->gate == NONE || row_has(&run->rows[LAYER_BRANCH], edge->gate);
}

// For each node, the fewest edges of the run that lead from it to one of `ends`; NONE for a node
// outside that backward slice.
uint32_t *graph_slice(const Graph *graph, const struct run *run, const index_vec *ends);
