// The operations that have gradients. Inputs, and lists of indices, must last as long as the tape.
#pragma once

#include "base/random.h"
#include "nn/tape.h"

// Products

// x [n, in] times weights [out, in], plus bias [1, out] unless that is NULL.
Tensor *nn_linear(Tape *tape, const Tensor *x, const Tensor *weights, const Tensor *bias);

// left [n, k] times right [k, m].
Tensor *nn_product(Tape *tape, const Tensor *left, const Tensor *right);

// The rows of one sequence, among the queries and among the keys and values.
struct sequence_rows {
    size_t first_query, queries, first_key, keys;
};

// Scaled dot-product attention within each sequence. The heads share the columns equally.
Tensor *nn_attention(Tape *tape, Tensor *const parts[3], size_t heads,
                     const struct sequence_rows *sequences, size_t count);

// Cell by cell

enum activation {
    RELU,
    LEAKY_RELU, // of slope 0.2
    SIGMOID,
    TANH,
    GELU,
    SOFTPLUS,
};

Tensor *nn_activate(Tape *tape, const Tensor *x, enum activation activation);

// `other` has the shape of x, or is one row, one column or one number, which is repeated.
Tensor *nn_add(Tape *tape, const Tensor *x, const Tensor *other);
Tensor *nn_multiply(Tape *tape, const Tensor *x, const Tensor *other);

// x * factor + shift.
Tensor *nn_scale(Tape *tape, const Tensor *x, float factor, float shift);

Tensor *nn_dropout(Tape *tape, const Tensor *x, float share, struct random *random);

// Shapes

// These two share x's memory.
Tensor *nn_reshape(Tape *tape, const Tensor *x, size_t rows, size_t columns);
Tensor *nn_rows(Tape *tape, const Tensor *x, size_t first, size_t count);

Tensor *nn_columns(Tape *tape, const Tensor *x, size_t first, size_t count);

// Tensors side by side, or one below another.
Tensor *nn_join(Tape *tape, Tensor *const *parts, size_t count);
Tensor *nn_stack(Tape *tape, Tensor *const *parts, size_t count);

// Row i of the result is row indices[i] of x, or zeros for NONE.
Tensor *nn_gather(Tape *tape, const Tensor *x, const uint32_t *indices, size_t count);

// Row i of x is added to row indices[i] of the result.
Tensor *nn_scatter(Tape *tape, const Tensor *x, const uint32_t *indices, size_t rows);

// The highest of each column, within each run of `width` rows.
Tensor *nn_max_pool(Tape *tape, const Tensor *x, size_t width);

// Normalising each row

Tensor *nn_softmax(Tape *tape, const Tensor *x);

// To mean 0 and variance 1.
Tensor *nn_standardise(Tape *tape, const Tensor *x, float epsilon);

// Sums and losses, each a single number

Tensor *nn_sum(Tape *tape, const Tensor *x);
Tensor *nn_mean(Tape *tape, const Tensor *x);

// The mean binary cross-entropy of sigmoid(logits). `targets` repeats as in nn_multiply.
Tensor *nn_binary_loss(Tape *tape, const Tensor *logits, const Tensor *targets);

// The summed cross-entropy of softmax(logits), with a class for each row.
Tensor *nn_class_loss(Tape *tape, const Tensor *logits, const uint32_t *classes);
