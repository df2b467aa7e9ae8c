// Checks a trace on its design: that it starts right, that each step is allowed, and that it
// violates the specification.
#pragma once

#include "smv/search.h"

enum replay_outcome {
    OUTCOME_NONE,
    OUTCOME_CONFIRMED,
    OUTCOME_REJECTED,
    OUTCOME_UNDECIDED,
};

// What is known of one specification.
struct ruling {
    enum truth verdict;
    Trace trace; // may be empty
    enum replay_outcome outcome;
    bool is_path;  // the design can take it, whatever it shows
    uint32_t step; // from 1, and the model's line, where a trace is rejected; otherwise 0
    uint32_t line;
    char *reason; // unless it is confirmed
};

// One for each of a design's specifications.
typedef VEC(struct ruling) ruling_vec;

ruling_vec rulings_new(const Design *design);
void ruling_clear(struct ruling *ruling);
void rulings_clear(ruling_vec *rulings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ruling_vec, rulings_clear)

// Unless it is rejected already. Returns false.
bool ruling_reject(struct ruling *ruling, size_t step, uint32_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

// Fills in values that the trace leaves out.
void replay(struct ruling *ruling, const struct spec *spec, Stepper *stepper,
            struct progress *progress);

// "confirmed", "rejected" or "undecided"; "true", "false" or "unknown". NULL for no outcome.
const char *outcome_name(enum replay_outcome outcome);
const char *truth_name(enum truth truth);
