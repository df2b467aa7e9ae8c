// The three experiments of Ishimoto et al., and one of our own on samples whose labels play no
// part.
#pragma once

#include "rnn/selection.h"

enum {
    METRIC_COUNT = 6,
    THETA_COUNT = 5,      // 10% to 50%
    CLUSTERING_COUNT = 5, // 2 to 10 clusters
    RETRAINED_COUNT = 3,  // the first so many of those
};

extern const char *const METRIC_NAMES[METRIC_COUNT];

// Of the network. Class 1 counts as the positive one.
struct metrics {
    double values[METRIC_COUNT];
};

struct contrast {
    struct metrics selected, random;
};

struct experiments {
    struct diagnosis diagnoses[CLUSTERING_COUNT];
    struct contrast selection[THETA_COUNT]; // on average over the clusterings
    struct contrast retraining;             // likewise
    bool has_retrained;
    double error_share, selected_error_shares[SELECTOR_COUNT]; // among judged samples, at 10%
};

// Starts from the extraction as it stands, and leaves it with other clusters. Retraining needs
// `training`, which may be NULL.
bool experiments_run(struct experiments *results, Extraction *extraction,
                     struct state_source source, const struct training *training, uint32_t seed,
                     struct progress *progress, GError **error);
