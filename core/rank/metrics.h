// How well a ranking finds known faults. Every measure is what a reader meets on average with
// ties in random order, so breaking ties at random gains nothing.
#pragma once

#include "rank/ranking.h"

enum {
    TOP_COUNT = 4
};
extern const unsigned TOP_SIZES[TOP_COUNT];

// Where one bug's faults stand in one ranking.
struct outcome {
    uint32_t elements;
    uint32_t above, tied, faulty_in_tie; // about the best faulty element; none in a tie if unranked
    double rank;                         // of the first faulty element
    double average_rank;                 // of all of them
};

struct summary {
    size_t bugs;
    double top[TOP_COUNT]; // bugs found within each of TOP_SIZES
    double mean_rank, median_rank, geometric_mean_rank, mean_average_rank, exam;
};

// A fault that is not in the ranking at all is found after everything else.
struct outcome outcome_of(const Ranking *ranking, const index_vec *faulty_lines);

// The chance of meeting a fault within the first `top` elements.
double outcome_top(const struct outcome *outcome, unsigned top);

// The share of the elements read before the first fault.
double outcome_exam(const struct outcome *outcome);

struct summary summarise(const struct outcome *outcomes, size_t count);
