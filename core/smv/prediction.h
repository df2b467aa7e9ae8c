// A verdict and a counterexample for a specification, with what they rest on.
#pragma once

#include "smv/predictor.h"

// How counterexamples are looked for. The first does best.
enum refuter {
    BY_SEARCH,
    BY_SIMULATION,
    BY_LEGAL_STEPS,
    BY_NETWORK,
    REFUTER_COUNT
};

extern const char *const REFUTER_NAMES[REFUTER_COUNT + 1];

struct forecast {
    struct ruling ruling; // its verdict is proved, or unknown
    double chance;        // that it is false, as the network has it; NAN if that was not asked
    size_t states;        // all that there are, if they were searched; otherwise 0
};

struct predicting {
    enum refuter refuter;
    double seconds; // for each specification
    uint32_t seed;
    const char *folder; // of the networks, which are loaded when first needed
    Predictor *predictor;
    struct progress *progress;
};

// One for each specification. The network judges only what the search leaves open, and writes a
// trace only for what it judges false.
struct forecast *design_predict(const Design *design, const struct predicting *predicting,
                                GError **error);
void predictions_free(struct forecast *predictions, size_t count);

// The ruling's verdict, or else the network's.
enum truth prediction_verdict(const struct forecast *prediction);

// How the predictions fare on a data set's held-out rows. False is the positive class.

enum judge {
    JUDGE_DEFAULT,
    JUDGE_NETWORK,
    JUDGE_NEGATION,
    JUDGE_MAJORITY,
    JUDGE_COUNT
};

enum verdict_measure {
    MEASURE_ACCURACY,
    MEASURE_PRECISION,
    MEASURE_RECALL,
    MEASURE_F1,
    MEASURE_AUC,
    MEASURE_COUNT
};

extern const char *const JUDGE_NAMES[JUDGE_COUNT], *const MEASURE_NAMES[MEASURE_COUNT];

struct scorecard {
    size_t rows, refutable;
    double measures[JUDGE_COUNT][MEASURE_COUNT];
    size_t refuted[REFUTER_COUNT];
};

// Scores the given and negated rows whose family matches the glob, or those whose family does not.
bool dataset_score(const Dataset *dataset, const char *glob, bool matching,
                   const struct predicting *predicting, struct scorecard *card, GError **error);
