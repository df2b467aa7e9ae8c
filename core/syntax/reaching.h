// Which settings of a local variable reach each use of it. This needs only the nesting of arms and
// loops, so it survives macros and syntax errors that would defeat a control-flow graph.
#pragma once

#include "syntax/flow.h"

// Places are byte offsets.
struct region {
    uint32_t start, end;
    uint32_t parent;     // or NONE
    uint32_t choice_end; // of the statement whose arms exclude each other; 0 for other regions
    bool leaves;         // the function, before its end
    uint32_t previous;   // arm of the same choice, or NONE
    bool is_otherwise;   // it runs whenever no earlier arm does
};

typedef VEC(struct region) region_vec;

struct access {
    uint32_t place, line;
    uint32_t arm, loop; // the innermost of each, or NONE
    bool is_partial;    // a setting that keeps some of the old value
    bool is_guarded;
    bool is_parameter;
};

struct variable {
    uint32_t name, routine;
    uint32_t start, end; // of its scope
    uint32_t hidden;     // the variable of that name outside, or NONE
    bool is_global;
    VEC(struct access) settings, uses;
};

// Adds the links of the variable, and frees its accesses.
void reaching_link(Flow *flow, struct variable *variable, const region_vec *arms,
                   const region_vec *loops);
