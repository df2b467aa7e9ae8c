// Lines that a set of runs cannot tell apart, because their columns are equal. Learning from one
// line of each class is far quicker, and gives equal evidence equal scores.
#pragma once

#include "base/progress.h"
#include "spectrum/spectrum.h"

typedef struct classes {
    uint32_t *of;    // each line's class
    index_vec lines; // each class's first line; classes are in the order of those places
} Classes;

// False when cancelled.
bool classes_find(Classes *classes, const Spectrum *spectrum, const index_vec *runs,
                  struct progress *progress, GError **error);

void classes_clear(Classes *classes);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Classes, classes_clear)

// Writes 1 for each of the lines that the run covers, and 0 for the others.
void run_cells(const struct run *run, const uint32_t *lines, size_t count, float *cells);
