// Fits `combined`'s weights to bugs whose faults are known.
#pragma once

#include "rank/clues.h"
#include "rank/metrics.h"

// One bug's clues, a row for each line that a failing run covers.
struct example {
    float (*values)[CLUE_COUNT];
    uint32_t count;
    uint32_t ranked;  // lines in all
    index_vec faulty; // rows
};

struct example example_new(const Evidence *evidence, const index_vec *faulty_lines);
void example_clear(struct example *example);

// Makes the faulty lines as likely as it can, with no use of the kinds of evidence in `without`,
// which are separated by spaces. Clues that no example has keep the weights that they have now.
void fit_weights(const struct example *const *examples, size_t count, const char *without,
                 float weights[CLUE_COUNT]);

struct outcome example_outcome(const struct example *example, const float weights[CLUE_COUNT]);
