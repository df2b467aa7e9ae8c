// The two networks of Ono and Harie: one gives a verdict, and one fills in a counterexample.
#pragma once

#include "smv/prompt.h"

#define SMV_FOLDER "smv"
#define SMV_DATASET "dataset.csv"

typedef struct predictor {
    Names vocabulary;
    Bert *networks[2]; // by head
    Tape *tape;
} Predictor;

void predictor_clear(Predictor *predictor);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Predictor, predictor_clear)

bool predictor_is_saved(const char *folder);
bool predictor_load(Predictor *predictor, const char *folder, GError **error);
bool predictor_save(const Predictor *predictor, const char *folder, GError **error);

// How far so many rows of the verdict network's answers lean to false.
double mean_logit(const Tensor *logits, size_t first, size_t count);

// The chance that the specification is false.
double predictor_judge(Predictor *predictor, const char *design, const char *spec);

// Writes traces a state at a time, until one is confirmed or the budget is spent. With `is_held`,
// each state is the likeliest of those that the design allows.
struct ruling predictor_refute(Predictor *predictor, Search *search, const struct spec *spec,
                               bool is_held, Budget *budget);

struct fine_tuning {
    const char *weights, *folder; // to start from, and to write to
    uint32_t steps, seed;
    bool is_synchronous;

    // What came of it.
    uint32_t resumed_at;
    double losses[2]; // by head: for a row or a masked token, over the last steps
    size_t tokens[2];
    double seconds[2];
};

// Keeps a checkpoint in the folder, from which the same training goes on after an interruption.
bool predictor_train(struct fine_tuning *tuning, const Dataset *dataset, struct progress *progress,
                     GError **error);
