// Checks CTL on a whole space, by labelling its states.
#pragma once

#include "smv/tableau.h"

// Whether a fair first state meets the goal. The route then leads to the state that offends.
enum truth branching_search(const Space *space, const Goal *goal, Budget *budget, Route *route);
