// Works out how often each arc and block of a function ran, from the few arcs that are counted.
// What flows into a block flows out again, unless the program died there.
#pragma once

#include "collect/gcov_notes.h"

// Calls that entered a line and never left it.
struct stop {
    uint32_t file, line; // the line is 0 when only the function is known
    int64_t frames;
    uint32_t block; // chosen by gcov_flow_solve; NONE if no block fits
};

// The caller supplies the arrays: one number for each arc, and one for each block.
struct flow {
    int64_t *arcs, *blocks;
};

// Finds the order in which the uncounted arcs can be worked out.
void gcov_flow_plan(struct gcov_function *function);

// `counters` are the function's own. A block's count includes the calls that stopped in it.
void gcov_flow_solve(const struct gcov_function *function, bool by_clang, const int64_t *counters,
                     struct stop *stops, size_t stop_count, const struct flow *flow);
