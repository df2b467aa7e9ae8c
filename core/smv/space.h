// A design's reachable states, explored breadth first and a little at a time.
#pragma once

#include "smv/arena.h"
#include "smv/trace.h"

typedef struct space {
    Arena arena;         // its marks are the facts of each step
    index_vec own_marks; // the facts of each state by itself
    Tuples states;       // packed
    bool has_all_starts, is_stepping;
    Stepper *stepper;
    scalar *row;
    uint64_t *buffer;
} Space;

// From the state of one row, or with NULL from the design's first states.
Space *space_new(const Design *design, const scalar *start);
void space_free(Space *space);

// Stops when the budget is spent, or the memory that it may take.
void space_grow(Space *space, Budget *budget);

static inline bool space_is_whole(const Space *space) {
    return space->has_all_starts && space->arena.ends.count == space->arena.node_count;
}

// Replaces the trace with the states and inputs along a route.
void space_follow(const Space *space, const Route *route, Stepper *stepper, Trace *trace);
