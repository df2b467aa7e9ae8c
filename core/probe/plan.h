// What to probe. It passes to the confined process as a JSON file.
#pragma once

#include "collect/recipe.h"
#include "spectrum/spectrum.h"

struct target {
    char *path;
    uint32_t line;
    index_vec passing; // origins that run it, in the order in which to try them
};

typedef struct plan {
    char *root;
    Recipe recipe;
    double budget;              // seconds, once the build is done
    Names origins;              // the failing ones first
    index_vec failures;         // how many tests fail in each failing one
    VEC(struct target) targets; // the most suspicious first
} Plan;

// Adds the origins of the runs whose verdicts count, and a target for each line that can be probed.
void plan_fill(Plan *plan, const Spectrum *spectrum, const uint8_t *verdicts,
               const index_vec *lines);

bool plan_write(const Plan *plan, const char *path, GError **error);
bool plan_read(Plan *plan, const char *path, GError **error);

void plan_clear(Plan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)
