// Searches the explored part of a space for one path that shows a goal.
//
// A node of the product is a state, with the subgoals that are still owed and those of the past
// that are known to have held. A cycle counts if it is fair and puts off no "until" forever.
#pragma once

#include "smv/space.h"

enum sought {
    SEEK_PREFIX = 1, // that shows the goal however it goes on
    SEEK_LASSO = 2,
};

enum truth {
    TRUTH_UNKNOWN,
    TRUTH_TRUE,
    TRUTH_FALSE
};

// Whether there is such a route. Only a whole space can show that there is none.
enum truth tableau_search(const Space *space, const Goal *goal, unsigned sought, Budget *budget,
                          Route *route);
