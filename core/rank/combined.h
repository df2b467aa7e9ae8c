// The default ranker: a weighted sum of clues. A line's score is its odds against the likeliest
// one. weights.json has the weights, and `make weights` fits them again.
#pragma once

#include "rank/ranker.h"

// The quick ones do without blame.
scorer combined_scores, quick_combined_scores;
void combined_reasons(const Evidence *evidence, uint32_t line, GPtrArray *reasons);
void quick_combined_reasons(const Evidence *evidence, uint32_t line, GPtrArray *reasons);

// For each clue.
const float *combined_weights(void);
