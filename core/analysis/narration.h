// An explanation in words.
#pragma once

#include "analysis/analysis.h"

// "parse.c:118".
char *narrate_node(const Analysis *analysis, const Graph *graph, uint32_t node);

// "fixed.c:10 passes remainder to fixed.c:15."
char *narrate_edge(const Analysis *analysis, const Graph *graph, uint32_t edge);

// "line score 0.66, branch score 0.56, ...", the heaviest first.
char *narrate_features(const Explanation *explanation);

// What the GAT predicts, with the edges among the first `size` nodes and without them.
char *narrate_prediction(const Explanation *explanation, size_t size);

// A caveat about the nodes' edges, or NULL.
const char *narrate_caveat(const Explanation *explanation, const uint32_t *nodes, size_t count);
