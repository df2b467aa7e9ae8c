// Which lines of a marked design fire in a step: the assignments that apply, the case arms that are
// chosen, the definitions that are read, and the parts of constraints that make those hold.
#pragma once

#include "graph/program.h"
#include "smv/trace.h"

typedef struct firing {
    const Design *design;
    Stepper *stepper;
    index_vec cones[2], roots[2]; // of a first state, and of a step
    index_vec spec_cone, spec_roots;
    uint8_t *visits; // for each term
    index_vec lines; // all that can fire, in order
} Firing;

// What a line did, as the detail of a branch.
enum deed {
    DEED_FIRED,
    DEED_FALSE, // and its value was FALSE
    DEED_TRUE,
    DEED_PASSED_OVER, // an arm whose guard was read, and was false
    DEED_COUNT
};

Firing firing_new(const Design *design);
void firing_clear(Firing *firing);

// Appends `line * DEED_COUNT + deed` for what happened on the way into a state of the trace.
void firing_list(Firing *firing, const Trace *trace, size_t step, index_vec *deeds);

// How values pass from line to line.
void firing_list_dependences(const Firing *firing, struct dependences *dependences);
