#include "analysis/narration.h"

#include "base/files.h"

#include <math.h>

enum {
    FEATURES_NAMED = 3
};

char *narrate_node(const Analysis *analysis, const Graph *graph, uint32_t node) {
    struct place place = analysis_place(analysis, graph->nodes.items[node].element);
    return g_strdup_printf("%s:%u", path_base(place.path), place.line);
}

char *narrate_edge(const Analysis *analysis, const Graph *graph, uint32_t number) {
    const struct edge *edge = &graph->edges.items[number];
    g_autofree char *from = narrate_node(analysis, graph, edge->from);
    g_autofree char *to = narrate_node(analysis, graph, edge->to);
    uint8_t traits = graph->nodes.items[edge->from].traits;
    if (analysis_network(analysis))
        return g_strdup_printf("%s goes to %s with probability %s.", from, to, edge->label);
    if (edge_returns(graph, edge))
        return g_strdup_printf("%s returns from %s to %s.", from, edge->label, to);
    if (edge->kind == EDGE_DATA)
        return g_strdup_printf("%s passes %s to %s.", from, edge->label ? edge->label : "a value",
                               to);
    if (edge->kind == EDGE_CALL)
        return g_strdup_printf("%s calls %s, at %s.", from,
                               edge->label ? edge->label : "a function", to);
    if (edge->kind == EDGE_ORDER)
        return g_strdup_printf(edge->label ? "As many tests run %s as %s." : "%s comes before %s.",
                               from, to);
    return g_strdup_printf(traits & (TRAIT_CONDITION | TRAIT_LOOP) ? "%s decides whether %s runs."
                                                                   : "%s leads to %s.",
                           from, to);
}

char *narrate_features(const Explanation *explanation) {
    float left[GAT_FEATURES];
    memcpy(left, explanation->masks->features, sizeof left);
    GString *text = g_string_new(NULL);
    for (int named = 0; named < FEATURES_NAMED; named++) {
        size_t best = 0;
        for (size_t i = 1; i < GAT_FEATURES; i++)
            best = left[i] > left[best] ? i : best;
        g_string_append_printf(text, "%s%s %.2f", named ? ", " : "", GAT_FEATURE_NAMES[best],
                               left[best]);
        left[best] = -1;
    }
    return g_string_free(text, false);
}

char *narrate_prediction(const Explanation *explanation, size_t size) {
    return g_strdup_printf(
        "The GAT puts %s at %.1f%%, and at %.1f%% without these edges.",
        explanation->line == NONE ? "failure" : "this line's suspiciousness",
        100 * chance_of(explanation->without[0]),
        100 * chance_of(explanation->without[MIN(size, explanation->nodes.count)]));
}

const char *narrate_caveat(const Explanation *explanation, const uint32_t *nodes, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!explanation->graph->nodes.items[nodes[i]].has_syntax)
            return "Without source to analyse, edges show only the order of lines in a function, "
                   "not what depends on what.";
    return NULL;
}
