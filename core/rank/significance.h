// Whether one method's ranks are better than another's on the same bugs.
#pragma once

#include "rank/metrics.h"

struct comparison {
    size_t better, worse; // bugs
    double rimp;          // the ratio of the summed ranks; below 1 is better
    double p_value;       // of the two-sided Wilcoxon signed-rank test, as SciPy works it out
    double a;             // Vargha and Delaney's: the chance of a better rank; above 0.5 is better
    const char *verdict;  // "better", "similar" or "worse", at 0.05
};

struct comparison compare_outcomes(const struct outcome *outcomes, const struct outcome *baseline,
                                   size_t count);
