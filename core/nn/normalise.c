// Operations on each row as a whole.
#include "nn/step.h"

static inline float mean_of(const float *values, size_t count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (float)count;
}

VECTORISED float floats_softmax(float *out, const float *x, size_t count) {
    float highest = -INFINITY;
#pragma omp simd reduction(max : highest)
    for (size_t i = 0; i < count; i++)
        highest = MAX(x[i], highest);
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        out[i] = quick_exp(x[i] - highest);
    float sum = mean_of(out, count) * (float)count;
    float inverse = 1 / sum;
    for (size_t i = 0; i < count; i++)
        out[i] *= inverse;
    return highest + logf(sum);
}

VECTORISED static void softmax_backward(const struct step *step) {
    size_t columns = step->out->columns;
    for (size_t at = 0; at < tensor_size(step->out); at += columns) {
        const float *y = step->out->values + at;
        const float *dy = step->out->gradients + at;
        float *restrict dx = step->first->gradients + at;
        float shared = floats_dot(y, dy, columns);
        for (size_t i = 0; i < columns; i++)
            dx[i] += y[i] * (dy[i] - shared);
    }
}

Tensor *nn_softmax(Tape *tape, const Tensor *x) {
    Tensor *out =
        tape_record(tape, x->rows, x->columns, (struct step){softmax_backward, .first = x});
    for (size_t row = 0; row < x->rows; row++)
        floats_softmax(tensor_row(out, row), tensor_row(x, row), x->columns);
    return out;
}

// `saved` has the probabilities.
VECTORISED static void class_loss_backward(const struct step *step) {
    const Tensor *logits = step->first;
    float weight = step->out->gradients[0];
    for (size_t i = 0; i < tensor_size(logits); i++)
        logits->gradients[i] += weight * step->saved[i];
    for (size_t row = 0; row < logits->rows; row++)
        logits->gradients[row * logits->columns + step->indices[row]] -= weight;
}

Tensor *nn_class_loss(Tape *tape, const Tensor *logits, const uint32_t *classes) {
    Tensor *chances = tape_tensor(tape, logits->rows, logits->columns);
    Tensor *out = tape_record(tape, 1, 1,
                              (struct step){class_loss_backward, .first = logits,
                                            .indices = classes, .saved = chances->values});
    out->values[0] = 0;
    for (size_t row = 0; row < logits->rows; row++)
        out->values[0] +=
            floats_softmax(tensor_row(chances, row), tensor_row(logits, row), logits->columns) -
            tensor_row(logits, row)[classes[row]];
    return out;
}

// `saved` has the factor by which each row was scaled.
VECTORISED static void standardise_backward(const struct step *step) {
    size_t columns = step->out->columns;
    for (size_t row = 0; row < step->out->rows; row++) {
        const float *y = tensor_row(step->out, row);
        const float *dy = step->out->gradients + row * columns;
        float *restrict dx = step->first->gradients + row * columns;
        float mean = mean_of(dy, columns);
        float along = floats_dot(dy, y, columns) / (float)columns;
        float factor = step->saved[row];
        for (size_t i = 0; i < columns; i++)
            dx[i] += factor * (dy[i] - mean - y[i] * along);
    }
}

VECTORISED static float standardise(float *restrict out, const float *x, size_t count,
                                    float epsilon) {
    float mean = mean_of(x, count);
    for (size_t i = 0; i < count; i++)
        out[i] = x[i] - mean;
    float factor = 1 / sqrtf(floats_dot(out, out, count) / (float)count + epsilon);
    for (size_t i = 0; i < count; i++)
        out[i] *= factor;
    return factor;
}

Tensor *nn_standardise(Tape *tape, const Tensor *x, float epsilon) {
    float *factors = tape_alloc(tape, x->rows * sizeof *factors);
    Tensor *out = tape_record(tape, x->rows, x->columns,
                              (struct step){standardise_backward, .first = x, .saved = factors});
    for (size_t row = 0; row < x->rows; row++)
        factors[row] = standardise(tensor_row(out, row), tensor_row(x, row), x->columns, epsilon);
    return out;
}
