// A network's parameters, and Adam, which trains them.
#pragma once

#include "base/random.h"
#include "base/vec.h"
#include "nn/tape.h"

struct parameter {
    char *name; // as PyTorch would have it
    Tensor tensor;
    float *gradients; // the tensor's, unless the model is frozen
    float *moments;   // Adam's two running means; NULL before its first step
};

typedef struct model {
    VEC(struct parameter *) parameters;
    struct random random; // for first values, dropout and the order of samples
    uint32_t steps;
} Model;

void model_clear(Model *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Model, model_clear)

// A new parameter, with values spread evenly within `spread` of `centre`.
Tensor *model_add(Model *model, size_t rows, size_t columns, float centre, float spread,
                  const char *name, ...) G_GNUC_PRINTF(6, 7);

// NULL when it has none of that name.
Tensor *model_find(const Model *model, const char *name);

// Makes them, as zeros, if there are none yet.
float *parameter_moments(struct parameter *parameter);

// A frozen model's parameters are constants, so gradients only pass through it.
void model_freeze(Model *model, bool frozen);

struct adam {
    float rate;
    float decay;    // of the weights, as in AdamW
    float momentum; // 0 stands for the usual 0.9
};

// Moves the parameters against their gradients, and zeroes those.
void model_step(Model *model, struct adam adam);
