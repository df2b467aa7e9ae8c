#include "smv/arena.h"

#include "base/bitset.h"

void arena_clear(Arena *arena) {
    VEC_FREE(&arena->ends);
    VEC_FREE(&arena->moves);
    tuples_clear(&arena->marks);
}

void cycles_clear(Cycles *cycles) {
    g_free(cycles->components);
    g_free(cycles->shunned);
}

// Tarjan's strongly connected components, with a stack of its own.
struct finder {
    const Arena *arena;
    struct fairness fairness;
    Cycles cycles;
    uint32_t *order, *lowest, *next_move;
    index_vec path, waiting;
    uint64_t *seen;
    bool has_shunned_more;
};

static bool stays_within(const Cycles *cycles, const Arena *arena, uint32_t move,
                         uint32_t component) {
    return !bitset_has(cycles->shunned, move) &&
           cycles->components[arena->moves.items[move].to] == component;
}

static const uint64_t *marks_of(const Arena *arena, uint32_t move) {
    return tuples_row(&arena->marks, arena->moves.items[move].marks);
}

// A move that calls for a mark which the component lacks is shunned, and the search starts again.
static bool is_fair(struct finder *finder, const uint32_t *nodes, size_t count) {
    const Arena *arena = finder->arena;
    bool is_cycle = false;
    memset(finder->seen, 0, arena->marks.width * sizeof *finder->seen);
    for (size_t i = 0; i < count; i++)
        for (uint32_t move = arena_first(arena, nodes[i]); move < arena_end(arena, nodes[i]);
             move++)
            for (size_t word = 0;
                 stays_within(&finder->cycles, arena, move, nodes[0]) && word < arena->marks.width;
                 word++) {
                finder->seen[word] |= marks_of(arena, move)[word];
                is_cycle = true;
            }
    uint32_t mark = 0;
    for (; mark < finder->fairness.required; mark++)
        is_cycle = is_cycle && bitset_has(finder->seen, mark);
    for (; is_cycle && mark < finder->fairness.required + 2 * finder->fairness.pairs; mark += 2)
        for (size_t i = 0;
             bitset_has(finder->seen, mark) && !bitset_has(finder->seen, mark + 1) && i < count;
             i++)
            for (uint32_t move = arena_first(arena, nodes[i]); move < arena_end(arena, nodes[i]);
                 move++)
                if (bitset_has(marks_of(arena, move), mark)) {
                    bitset_add(finder->cycles.shunned, move);
                    finder->has_shunned_more = true;
                }
    return is_cycle;
}

static void close_component(struct finder *finder, uint32_t root) {
    size_t end = finder->waiting.count;
    finder->waiting.count = finder->order[root];
    for (size_t i = finder->waiting.count; i < end; i++)
        finder->cycles.components[finder->waiting.items[i]] = root;
    const uint32_t *nodes = finder->waiting.items + finder->waiting.count;
    bool stays = is_fair(finder, nodes, end - finder->waiting.count);
    for (size_t i = 0; i < end - finder->waiting.count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): they were pushed
        finder->lowest[nodes[i]] = NONE;
        finder->cycles.components[nodes[i]] = stays ? root : NONE;
    }
}

static void search_from(struct finder *finder, uint32_t start, const bool *inside) {
    const Arena *arena = finder->arena;
    VEC_PUSH(&finder->path, start);
    while (finder->path.count > 0) {
        uint32_t node = *VEC_LAST(&finder->path);
        if (finder->order[node] == NONE) {
            finder->order[node] = finder->lowest[node] = (uint32_t)finder->waiting.count;
            finder->next_move[node] = arena_first(arena, node);
            VEC_PUSH(&finder->waiting, node);
        }
        if (finder->next_move[node] == arena_end(arena, node)) {
            finder->path.count--;
            if (finder->lowest[node] == finder->order[node])
                close_component(finder, node);
            continue;
        }
        uint32_t to = arena->moves.items[finder->next_move[node]].to;
        bool is_open =
            !bitset_has(finder->cycles.shunned, finder->next_move[node]) && (!inside || inside[to]);
        if (is_open && finder->order[to] == NONE) {
            VEC_PUSH(&finder->path, to);
            continue;
        }
        finder->lowest[node] = MIN(finder->lowest[node], is_open ? finder->lowest[to] : NONE);
        finder->next_move[node]++;
    }
}

Cycles cycles_find(const Arena *arena, struct fairness fairness, const bool *inside) {
    g_autofree uint32_t *order = indices_new(arena->node_count);
    g_autofree uint32_t *lowest = indices_new(arena->node_count);
    g_autofree uint32_t *next_move = indices_new(arena->node_count);
    g_autofree uint64_t *seen = g_new(uint64_t, arena->marks.width);
    struct finder finder = {
        arena,       fairness, {indices_new(arena->node_count), bitset_new(arena->moves.count)},
        order,       lowest,   next_move,
        .seen = seen};
    do {
        finder.has_shunned_more = false;
        for (uint32_t node = 0; node < arena->node_count; node++)
            order[node] = finder.cycles.components[node] = NONE;
        for (uint32_t node = 0; node < arena->node_count; node++)
            if (order[node] == NONE && (!inside || inside[node]))
                search_from(&finder, node, inside);
    } while (finder.has_shunned_more);
    VEC_FREE(&finder.path);
    VEC_FREE(&finder.waiting);
    return finder.cycles;
}

static uint32_t origin_of(const Arena *arena, uint32_t move) {
    return (uint32_t)indices_search(arena->ends.items, arena->ends.count, move + 1);
}

// `arrivals` has the move by which each node was first reached.
static uint32_t append_way(const Arena *arena, const uint32_t *arrivals, uint32_t last,
                           index_vec *moves) {
    g_auto(index_vec) backwards = {0};
    for (uint32_t move = last; move != NONE; move = arrivals[origin_of(arena, move)])
        VEC_PUSH(&backwards, move);
    for (size_t i = backwards.count; i-- > 0;)
        VEC_PUSH(moves, backwards.items[i]);
    return origin_of(arena, backwards.count > 0 ? *VEC_LAST(&backwards) : 0);
}

// Walks within the component to a move with the mark or, for NONE, to the node `home`.
static uint32_t walk(const Cycles *cycles, const Arena *arena, uint32_t from, uint32_t mark,
                     uint32_t home, index_vec *moves) {
    g_autofree uint32_t *arrivals = indices_new(arena->node_count);
    g_auto(index_vec) queue = {0};
    VEC_PUSH(&queue, from);
    for (size_t i = 0; i < queue.count; i++)
        for (uint32_t move = arena_first(arena, queue.items[i]);
             move < arena_end(arena, queue.items[i]); move++) {
            uint32_t to = arena->moves.items[move].to;
            if (!stays_within(cycles, arena, move, cycles->components[from]))
                continue;
            if (mark == NONE ? to == home : bitset_has(marks_of(arena, move), mark)) {
                append_way(arena, arrivals, move, moves);
                return to;
            }
            if (to != from && arrivals[to] == NONE) {
                arrivals[to] = move;
                VEC_PUSH(&queue, to);
            }
        }
    return from;
}

void cycles_go_round(const Cycles *cycles, const Arena *arena, struct fairness fairness,
                     uint32_t node, index_vec *moves) {
    size_t first = moves->count;
    uint32_t at = node;
    for (uint32_t i = 0; i < fairness.required + fairness.pairs; i++) {
        uint32_t mark = i < fairness.required ? i : 2 * i - fairness.required + 1;
        bool is_met = false;
        for (size_t move = first; move < moves->count; move++)
            is_met |= bitset_has(marks_of(arena, moves->items[move]), mark);
        at = is_met ? at : walk(cycles, arena, at, mark, NONE, moves);
    }
    if (at != node || moves->count == first)
        walk(cycles, arena, at, NONE, node, moves);
}

Route route_to(const Arena *arena, uint32_t node) {
    Route route = {node, .loop = NONE};
    if (node < arena->start_count)
        return route;
    g_autofree uint32_t *arrivals = indices_new(arena->node_count);
    for (uint32_t move = 0; arrivals[node] == NONE; move++) {
        uint32_t to = arena->moves.items[move].to;
        arrivals[to] = to >= arena->start_count && arrivals[to] == NONE ? move : arrivals[to];
    }
    route.start = append_way(arena, arrivals, arrivals[node], &route.moves);
    return route;
}
