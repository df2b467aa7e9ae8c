// Random walks through a design, and what they show.
#pragma once

#include "smv/trace.h"

// Extends the trace, or starts it, until it has so many states or meets a dead end.
void simulate(Trace *trace, Stepper *stepper, size_t length, struct random *random, Budget *budget);

// Mostly short, and up to 2 to the power of `most_bits`.
size_t simulation_length(struct random *random, unsigned most_bits);

// Looks for a fair cycle on which the trace shows the goal or, unless `shows`, does not. If there
// is one, the trace is cut to its end.
bool trace_close_loop(Trace *trace, const Design *design, const Goal *goal, bool shows,
                      Budget *budget);
