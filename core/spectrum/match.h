// Joins verdicts to coverage, although the two spell a test's name differently.
#pragma once

#include "spectrum/results.h"

// Gives each run the verdict, output and name of its result. A result with no run is appended as a
// run without coverage. What is merged, ambiguous or contradictory gets a warning.
void spectrum_match_results(Spectrum *spectrum, const result_vec *results, GPtrArray *warnings);
