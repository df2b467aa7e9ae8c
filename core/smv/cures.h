// Tries small changes to each line of a design, in memory, to see which remove the failure.
//
// A change earns merit for the counterexamples that it rules out, and for the steps of all runs
// that it still allows: stopping the whole model also satisfies most specifications. The likeliest
// changes are then searched, and are cures if no specification is found false. Of those, the ones
// that leave the model the most to do come first.
#pragma once

#include "smv/heat.h"

struct remedy {
    float merit; // from 0 to 1
    bool is_cure, is_proved;
    char *changed; // the line's text with its best change; NULL without one that helps
};

typedef struct remedies {
    struct remedy *by_line;
    uint32_t line_count;
} Remedies;

// `suspects` are line numbers, the likeliest first. NULL when cancelled.
Remedies *remedies_find(const Heat *heat, const index_vec *suspects, struct progress *progress,
                        GError **error);
void remedies_free(void *remedies);
