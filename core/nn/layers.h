// Layers with parameters. Their shapes, names and first values are PyTorch's.
#pragma once

#include "nn/model.h"
#include "nn/ops.h"

struct dense {
    Tensor *weights, *bias;
};

struct dense dense_new(Model *model, const char *name, size_t inputs, size_t outputs);
Tensor *dense_apply(Tape *tape, const struct dense *dense, const Tensor *x);

// A 1-D convolution, with a dense layer of `width` times the channels as its kernels. x has a row
// for each position of each of so many sequences, and a column for each channel. Windows that
// reach past a sequence's end meet zeros.
Tensor *convolve(Tape *tape, const struct dense *kernels, const Tensor *x, size_t sequences);

struct layer_norm {
    Tensor *weights, *bias;
    float epsilon;
};

struct layer_norm layer_norm_new(Model *model, const char *name, size_t width, float epsilon);
Tensor *layer_norm_apply(Tape *tape, const struct layer_norm *norm, const Tensor *x);
