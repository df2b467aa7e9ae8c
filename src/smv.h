// What the files of `hotline smv` share.
#pragma once

#include "smv/prediction.h"
#include "src/options.h"

struct smv_work {
    const struct options *options;
    char *const *paths;  // after the action's name
    char *root, *folder; // the project's, and that of its data set and networks
    bool as_json;
    uint32_t seed;
    GPtrArray *warnings;
};

// Each does an action and prints its report.
typedef bool smv_action(struct smv_work *work, GError **error);
smv_action smv_replay, smv_predict, smv_dataset, smv_train, smv_report, smv_faults;

// Reads --by and --budget.
bool smv_read_predicting(const struct smv_work *work, struct predicting *predicting,
                         GError **error);
