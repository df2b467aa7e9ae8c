// Failing rows that an augmenter has made up. They are kept as a recipe, and their cells are worked
// out for whichever lines are asked about, so no rows-by-lines matrix ever exists.
#pragma once

#include "nn/tape.h"
#include "spectrum/classes.h"

enum {
    MOST_PARENTS = 512,
    MOST_DISTINCT_ROWS = 1024, // further rows repeat these
};

struct losses {
    float generator, discriminator;
};

typedef struct made_rows MadeRows;

// A cell from 0 to 1 for each distinct row and each of the lines.
typedef Tensor *row_maker(const MadeRows *made, Tape *tape, const uint32_t *lines, size_t count);

struct made_rows {
    const Spectrum *spectrum;
    Classes classes;   // of equal failing columns, whose lines share their cells
    index_vec parents; // failing runs: all, or an even sample
    uint32_t count, distinct;
    uint64_t seed;
    row_maker *cells;

    // What they add to each class. A cell above 0 adds its value to ef, and only a 0 adds to nf.
    double *ef, *nf;

    // The GAN's: each distinct row's share of each parent, and how sharply cells follow from those.
    float *shares;
    float gain;
    VEC(struct losses) losses; // at each step of training
};

// The parents' cells for the lines.
Tensor *made_parent_cells(const MadeRows *made, Tape *tape, const uint32_t *lines, size_t count);

// Fills `ef` and `nf`. False when cancelled.
bool made_count(MadeRows *made, struct progress *progress, GError **error);

void made_free(MadeRows *made);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MadeRows, made_free)
