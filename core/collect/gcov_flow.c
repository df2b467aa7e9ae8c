#include "collect/gcov_flow.h"

#include <string.h>

enum {
    ENTRY_BLOCK,
    EXIT_BLOCK,
    FIRST_OWN_BLOCK
};

// The uncounted arcs form a tree. Its leaves are peeled off one by one, and the last arc of a block
// is the exclusive or of all those that it still has.
void gcov_flow_plan(struct gcov_function *function) {
    g_autofree uint32_t *degrees = g_new0(uint32_t, function->block_count + 1);
    g_autofree uint32_t *remaining = g_new0(uint32_t, function->block_count + 1);
    for (uint32_t i = 0; i < function->arcs.count; i++) {
        const struct gcov_arc *arc = &function->arcs.items[i];
        if (arc->is_counted)
            continue;
        degrees[arc->from]++;
        degrees[arc->to]++;
        remaining[arc->from] ^= i;
        remaining[arc->to] ^= i;
    }
    for (uint32_t start = FIRST_OWN_BLOCK; start < function->block_count; start++)
        for (uint32_t leaf = start; leaf >= FIRST_OWN_BLOCK && degrees[leaf] == 1;) {
            uint32_t last = remaining[leaf];
            const struct gcov_arc *arc = &function->arcs.items[last];
            VEC_PUSH(&function->steps, (struct gcov_step){.arc = last, .block = leaf});
            degrees[leaf] = 0;
            leaf = arc->from == leaf ? arc->to : arc->from;
            degrees[leaf]--;
            remaining[leaf] ^= last;
        }
}

// clang counts a block's only way out as the block starts, so a stopped call seems to have left.
static void take_back_early_count(const struct gcov_function *function, const struct stop *stop,
                                  int64_t *arcs) {
    size_t ways_out = 0;
    size_t way = 0;
    for (size_t i = 0; i < function->arcs.count; i++)
        if (function->arcs.items[i].from == stop->block && ++ways_out)
            way = i;
    if (ways_out == 1 && function->arcs.items[way].is_counted)
        arcs[way] -= stop->frames;
}

static void solve(const struct gcov_function *function, bool by_clang, const int64_t *counters,
                  const struct stop *stops, size_t stop_count, const struct flow *flow) {
    const struct gcov_arc *arcs = function->arcs.items;
    int64_t *surplus = memset(flow->blocks, 0, function->block_count * sizeof(int64_t));
    for (size_t i = 0; i < function->arcs.count; i++)
        flow->arcs[i] = arcs[i].is_counted ? *counters++ : 0;
    for (size_t i = 0; i < stop_count; i++) {
        const struct stop *stop = &stops[i];
        if (stop->block == NONE)
            continue;
        surplus[stop->block] -= stop->frames;
        if (by_clang)
            take_back_early_count(function, stop, flow->arcs);
    }
    for (size_t i = 0; i < function->arcs.count; i++) {
        surplus[arcs[i].from] -= flow->arcs[i];
        surplus[arcs[i].to] += flow->arcs[i];
    }
    VEC_EACH(step, &function->steps) {
        const struct gcov_arc *arc = &arcs[step->arc];
        int64_t count = flow->arcs[step->arc] =
            arc->from == step->block ? surplus[step->block] : -surplus[step->block];
        surplus[arc->from] -= count;
        surplus[arc->to] += count;
    }
    memset(flow->blocks, 0, function->block_count * sizeof(int64_t));
    for (size_t i = 0; i < function->arcs.count; i++) {
        flow->blocks[arcs[i].to] += flow->arcs[i];
        flow->blocks[ENTRY_BLOCK] += arcs[i].from == ENTRY_BLOCK ? flow->arcs[i] : 0;
    }
}

// A wrong block for a stop makes some count negative. Of the others, the one that claims the least
// is chosen, so that no line after the crash is taken to have run.
static double implausibility(const struct gcov_function *function, const struct flow *flow) {
    double negative = 0;
    double claimed = 0;
    for (size_t i = 0; i < function->arcs.count; i++) {
        negative -= (double)MIN(flow->arcs[i], 0);
        claimed += flow->arcs[i] > 0;
    }
    return negative * (double)(function->arcs.count + 1) + claimed;
}

static void place_stop(const struct gcov_function *function, bool by_clang, const int64_t *counters,
                       struct stop *stops, size_t stop_count, struct stop *stop,
                       const struct flow *flow) {
    uint32_t best = NONE;
    double least = 0;
    VEC_EACH(line, &function->lines) {
        if (stop->line && (line->line != stop->line || line->file != stop->file))
            continue;
        stop->block = line->block;
        solve(function, by_clang, counters, stops, stop_count, flow);
        double score = implausibility(function, flow);
        if (best == NONE || score < least) {
            best = line->block;
            least = score;
        }
    }
    // A call that overflowed the stack died before its function counted it.
    stop->block = NONE;
    solve(function, by_clang, counters, stops, stop_count, flow);
    if (implausibility(function, flow) + (double)function->arcs.count >= least)
        stop->block = best;
}

void gcov_flow_solve(const struct gcov_function *function, bool by_clang, const int64_t *counters,
                     struct stop *stops, size_t stop_count, const struct flow *flow) {
    // In recursion each stop's place depends on the others', so a second round follows.
    for (size_t turn = 0; turn < (stop_count > 1 ? 2 * stop_count : stop_count); turn++)
        place_stop(function, by_clang, counters, stops, stop_count, &stops[turn % stop_count],
                   flow);
    solve(function, by_clang, counters, stops, stop_count, flow);
}
