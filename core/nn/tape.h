// Matrices of floats, and automatic gradients. Operations put their results on a tape, which
// remembers how to carry gradients back through them.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct tensor {
    size_t rows, columns;
    float *values;    // row by row
    float *gradients; // likewise; NULL for a constant
} Tensor;

static inline size_t tensor_size(const Tensor *tensor) {
    return tensor->rows * tensor->columns;
}

static inline float *tensor_row(const Tensor *tensor, size_t row) {
    return tensor->values + row * tensor->columns;
}

// A tape belongs to one thread, and owns all that is made on it until it is reset.
typedef struct tape Tape;

enum tape_mode {
    TAPE_PREDICT, // no gradients, and no dropout
    TAPE_LEARN,
};

Tape *tape_new(enum tape_mode mode);
void tape_reset(Tape *tape, enum tape_mode mode);
void tape_free(Tape *tape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tape, tape_free)

bool tape_is_learning(const Tape *tape);

// Memory, and a constant, for the caller to fill.
void *tape_alloc(Tape *tape, size_t size);
Tensor *tape_tensor(Tape *tape, size_t rows, size_t columns);

Tensor *tape_filled(Tape *tape, size_t rows, size_t columns, float value);

// Borrows the values, as a constant.
Tensor *tape_view(Tape *tape, size_t rows, size_t columns, const float *values);

// Adds to each parameter's gradients those of the sum of `loss`.
void tape_backward(Tape *tape, const Tensor *loss);
