// Finds a design's first states and steps, one after another.
//
// It evaluates the constraints with the unknown variables undefined, binds those that this forces,
// and tries the values of the others in turn. Only what is still undefined is evaluated again.
#pragma once

#include "base/random.h"
#include "smv/budget.h"
#include "smv/design.h"

// A row has a value for each variable: a state, and the inputs of the step into it.
typedef struct stepper Stepper;

Stepper *stepper_new(const Design *design);
void stepper_free(Stepper *stepper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stepper, stepper_free)

const Design *stepper_design(const Stepper *stepper);

// Starts on the rows that follow `from`, or with NULL on the first ones, and that agree with what
// is defined in `wanted`, unless that is NULL. With `random`, they come in random order.
void stepper_begin(Stepper *stepper, const scalar *from, const scalar *wanted,
                   struct random *random);

// The next row, borrowed. NULL when there are no more or the budget is spent; in that case, another
// call goes on.
const scalar *stepper_next(Stepper *stepper, Budget *budget);
bool stepper_is_done(const Stepper *stepper);

// How many words a set of facts takes.
size_t fact_words(const Design *design);

// The facts of a row's state, and of the step to the following row unless that is NULL.
void stepper_observe(Stepper *stepper, const scalar *row, const scalar *following, uint64_t *facts);

// Evaluates terms for that step, or with no `row` for the first state. The values are borrowed.
const scalar *stepper_evaluate(Stepper *stepper, const scalar *row, const scalar *following,
                               const index_vec *cone);

// False once it has met what NuSMV refuses, such as a value outside its type.
bool stepper_check(const Stepper *stepper, GError **error);
