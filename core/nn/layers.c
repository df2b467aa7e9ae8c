#include "nn/layers.h"

#include <math.h>

struct dense dense_new(Model *model, const char *name, size_t inputs, size_t outputs) {
    float spread = 1 / sqrtf((float)MAX(inputs, 1));
    Tensor *weights = model_add(model, outputs, inputs, 0, spread, "%s.weight", name);
    return (struct dense){weights, model_add(model, 1, outputs, 0, spread, "%s.bias", name)};
}

Tensor *dense_apply(Tape *tape, const struct dense *dense, const Tensor *x) {
    return nn_linear(tape, x, dense->weights, dense->bias);
}

Tensor *convolve(Tape *tape, const struct dense *kernels, const Tensor *x, size_t sequences) {
    size_t length = x->rows / sequences;
    size_t width = kernels->weights->columns / x->columns;
    uint32_t *sources = tape_alloc(tape, x->rows * width * sizeof *sources);
    uint32_t *source = sources;
    for (size_t start = 0; start < x->rows; start += length)
        for (size_t first = 0; first < length; first++)
            for (size_t at = first; at < first + width; at++)
                *source++ = at < length ? (uint32_t)(start + at) : NONE;
    Tensor *unfolded = nn_gather(tape, x, sources, x->rows * width);
    return dense_apply(tape, kernels, nn_reshape(tape, unfolded, x->rows, width * x->columns));
}

struct layer_norm layer_norm_new(Model *model, const char *name, size_t width, float epsilon) {
    Tensor *weights = model_add(model, 1, width, 1, 0, "%s.weight", name);
    return (struct layer_norm){weights, model_add(model, 1, width, 0, 0, "%s.bias", name), epsilon};
}

Tensor *layer_norm_apply(Tape *tape, const struct layer_norm *norm, const Tensor *x) {
    Tensor *standard = nn_standardise(tape, x, norm->epsilon);
    return nn_add(tape, nn_multiply(tape, standard, norm->weights), norm->bias);
}
