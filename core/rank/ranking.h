// Scores put in order, honestly: equal scores share a range of ranks.
#pragma once

#include "spectrum/spectrum.h"

// A function or file has the score of its best line.
enum level {
    LEVEL_LINE,
    LEVEL_FUNCTION,
    LEVEL_FILE,
    LEVEL_COUNT
};

// Ends with NULL.
extern const char *const LEVEL_NAMES[];

struct entry {
    double score;
    uint32_t element; // the line, or the best line of the function or file
    uint32_t rank_best, rank_worst;
};

typedef struct ranking {
    enum level level;
    size_t count;
    struct entry *entries; // best first; ties are in the order of their places
    uint32_t *positions;   // for each line, the entry that stands for it; NONE if it is left out
} Ranking;

// Ranks `lines`, which are in the order of their places.
Ranking *ranking_new(const Spectrum *spectrum, const double *scores, const index_vec *lines,
                     enum level level);
void ranking_free(Ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_free)

// NULL for a line that is left out.
const struct entry *ranking_entry_of(const Ranking *ranking, uint32_t element);

// "1", or "2-4" for a tie.
enum {
    RANK_TEXT_SIZE = 24
};
const char *rank_text(const struct entry *entry, char buffer[RANK_TEXT_SIZE]);

// The share of one's first `top` entries that are in the other's too. A tie that straddles the
// cut counts in part, so that order within ties decides nothing.
double ranking_agreement(const Ranking *first, const Ranking *second, uint32_t top);
