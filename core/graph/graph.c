#include "graph/graph.h"

#include "syntax/flow.h"

const char *const EDGE_KIND_NAMES[EDGE_KIND_COUNT] = {"data", "control", "call", "order"};

Graph *graph_new(const Spectrum *spectrum) {
    Graph *graph = g_new0(Graph, 1);
    graph->spectrum = spectrum;
    graph->node_of = indices_new(spectrum_line_count(spectrum));
    return graph;
}

void graph_free(Graph *graph) {
    if (!graph)
        return;
    VEC_FREE(&graph->nodes);
    VEC_FREE(&graph->edges);
    g_free(graph->node_of);
    g_free(graph->entering);
    g_free(graph->leaving);
    g_free(graph->outgoing);
    g_free(graph);
}

void graph_add_node(Graph *graph, struct node node) {
    graph->node_of[node.element] = (uint32_t)graph->nodes.count;
    VEC_PUSH(&graph->nodes, node);
}

void graph_add_edge(Graph *graph, struct edge edge) {
    if (edge.from != edge.to && edge.from != NONE && edge.to != NONE)
        VEC_PUSH(&graph->edges, edge);
}

static int compare_edges(const void *first, const void *second) {
    const struct edge *left = first;
    const struct edge *right = second;
    if (left->to != right->to || left->from != right->from)
        return left->to != right->to ? ORDER(left->to, right->to) : ORDER(left->from, right->from);
    if (left->kind != right->kind || left->gate != right->gate)
        return left->kind != right->kind ? ORDER(left->kind, right->kind)
                                         : ORDER(right->gate, left->gate);
    return g_strcmp0(right->label, left->label);
}

void graph_finish(Graph *graph) {
    VEC_SORT(&graph->edges, compare_edges);
    size_t kept = 0;
    graph->entering = g_new0(uint32_t, graph->nodes.count + 2);
    graph->leaving = g_new0(uint32_t, graph->nodes.count + 2);
    VEC_EACH(edge, &graph->edges) {
        struct edge *last = &graph->edges.items[kept ? kept - 1 : 0];
        if (kept > 0 && last->from == edge->from && last->to == edge->to) {
            last->gate = last->gate == edge->gate ? last->gate : NONE;
            continue;
        }
        graph->entering[edge->to + 1]++;
        graph->leaving[edge->from]++;
        graph->edges.items[kept++] = *edge;
    }
    graph->edges.count = kept;
    for (size_t node = 1; node <= graph->nodes.count; node++) {
        graph->entering[node] += graph->entering[node - 1];
        graph->leaving[node] += graph->leaving[node - 1];
    }
    graph->outgoing = g_new(uint32_t, kept + 1);
    for (uint32_t edge = (uint32_t)kept; edge-- > 0;)
        graph->outgoing[--graph->leaving[graph->edges.items[edge].from]] = edge;
}

bool edge_returns(const Graph *graph, const struct edge *edge) {
    unsigned traits = graph->nodes.items[edge->from].traits;
    return edge->kind == EDGE_DATA && edge->label &&
           (traits & (TRAIT_RETURN | TRAIT_ASSIGNMENT | TRAIT_HEADER)) == TRAIT_RETURN;
}

uint32_t *graph_slice(const Graph *graph, const struct run *run, const index_vec *ends) {
    uint32_t *distances = indices_new(graph->nodes.count);
    g_auto(index_vec) queue = {0};
    VEC_EACH(end, ends) {
        distances[*end] = 0;
        VEC_PUSH(&queue, *end);
    }
    for (size_t next = 0; next < queue.count; next++) {
        uint32_t node = queue.items[next];
        for (uint32_t i = graph->entering[node]; i < graph->entering[node + 1]; i++) {
            const struct edge *edge = &graph->edges.items[i];
            bool only_looks_alike = edge->kind == EDGE_ORDER && edge->label;
            if (distances[edge->from] != NONE || only_looks_alike || !edge_is_open(edge, run) ||
                !row_has(&run->rows[LAYER_LINE], graph->nodes.items[edge->from].element))
                continue;
            distances[edge->from] = distances[node] + 1;
            VEC_PUSH(&queue, edge->from);
        }
    }
    return distances;
}
