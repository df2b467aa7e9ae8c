// Which states are suspicious, and which samples to look at.
#pragma once

#include "rnn/extraction.h"

struct diagnosis {
    double network_accuracy, accuracy, fidelity; // on the judged samples
    uint32_t unspecified;                        // of them, that meet a missing transition
    uint32_t state;       // whose transitions' Ochiai scores have the highest sum
    double concentration; // how far it leads the second
};

struct diagnosis diagnose(const Extraction *extraction, const index_vec *judged);

uint32_t count_visits(const Extraction *extraction, uint32_t sample, uint32_t state);

// The n-gram of the sample's states that starts after so many steps; 0 past the last one.
uint64_t gram_at(const Extraction *extraction, uint32_t sample, size_t steps);

enum selector {
    SELECT_BLEND,
    SELECT_VISITS,
    SELECT_NGRAMS,
    SELECT_CONFIDENCE,
    SELECTOR_COUNT
};

// Ends with NULL.
extern const char *const SELECTOR_NAMES[];

// A score for each sample, in which its own label has no part.
double *score_samples(const Extraction *extraction, enum selector selector);

// The `percent` of the listed samples that score highest; ties are in their order.
index_vec choose_highest(const double *scores, const index_vec *listed, double percent);
