// A directed graph whose edges carry sets of marks, and its fair cycles.
#pragma once

#include "base/tuples.h"

struct move {
    uint32_t to, marks;
};

// Nodes are opened in order. Those from `ends.count` on have no moves yet.
typedef struct arena {
    uint32_t node_count, start_count; // the starts come first
    index_vec ends;                   // of each node's moves
    VEC(struct move) moves;
    Tuples marks; // bitsets
} Arena;

void arena_clear(Arena *arena);

static inline uint32_t arena_first(const Arena *arena, uint32_t node) {
    return node > 0 && node <= arena->ends.count ? arena->ends.items[node - 1] : 0;
}

static inline uint32_t arena_end(const Arena *arena, uint32_t node) {
    return node < arena->ends.count ? arena->ends.items[node] : arena_first(arena, node);
}

// A fair cycle has each of the first `required` marks. After those come `pairs` of marks, of which
// the first calls for the second.
struct fairness {
    uint32_t required, pairs;
};

typedef struct cycles {
    uint32_t *components; // for each node; NONE unless it is on a fair cycle
    uint64_t *shunned;    // moves that no fair cycle takes
} Cycles;

// Looks only at the nodes `inside`, unless that is NULL.
Cycles cycles_find(const Arena *arena, struct fairness fairness, const bool *inside);
void cycles_clear(Cycles *cycles);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cycles, cycles_clear)

// Appends the moves of a short fair cycle through a node that is on one.
void cycles_go_round(const Cycles *cycles, const Arena *arena, struct fairness fairness,
                     uint32_t node, index_vec *moves);

// A way through an arena.
typedef struct route {
    uint32_t start;
    index_vec moves;
    uint32_t loop; // how many of the moves come before the cycle; NONE without one
} Route;

static inline void route_clear(Route *route) {
    VEC_FREE(&route->moves);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Route, route_clear)

// A shortest one from a start to the node, in an arena that was opened breadth first.
Route route_to(const Arena *arena, uint32_t node);
