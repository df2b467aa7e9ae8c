// What the `rnn` commands share.
#pragma once

#include "rnn/experiments.h"
#include "src/options.h"

struct rnn_work {
    const struct options *options;
    char *folder; // for what is written
    uint32_t seed, clusters;
    Classifier classifier;
    Extraction extraction;
    struct training training;
    struct experiments experiments;
    index_vec selected;
    double *scores;
};

void rnn_write_diagnosis(const struct rnn_work *work, bool as_json);
void rnn_write_selection(const struct rnn_work *work, bool as_json);
void rnn_write_experiments(const struct rnn_work *work, bool as_json);
