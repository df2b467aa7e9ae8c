// What the files that define operations share.
#pragma once

#include "nn/ops.h"

#include <assert.h>
#include <math.h>
#include <string.h>

// Compiles a function for each width of vector, and chooses at run time.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

// One operation, as the way back needs it.
struct step {
    void (*backward)(const struct step *step); // adds to the gradients of the inputs that have any
    const Tensor *first, *second, *third;
    Tensor *out;
    const uint32_t *indices;
    const float *saved;
    size_t number;
    float factor;
};

// The operation's result, for it to fill. It has gradients if any input has.
Tensor *tape_record(Tape *tape, size_t rows, size_t columns, struct step step);

// A loop over a row that is often only a vector or two long. Whole vectors need no set-up this way.
#define FOR_EACH_FLOAT(i, count, statement)                                                 \
    do {                                                                                    \
        size_t start_ = 0;                                                                  \
        for (; start_ + LANES <= (count); start_ += LANES) {                                \
            _Pragma("omp simd") for (size_t i = start_; i < start_ + LANES; i++) statement; \
        }                                                                                   \
        for (size_t i = start_; i < (count) && i < start_ + LANES - 1; i++)                 \
            statement;                                                                      \
    } while (0)

enum {
    LANES = 16
};

static inline void floats_add(float *restrict to, const float *restrict from, size_t count) {
    FOR_EACH_FLOAT(i, count, to[i] += from[i]);
}

static inline void floats_add_scaled(float *restrict to, const float *restrict from, float factor,
                                     size_t count) {
    FOR_EACH_FLOAT(i, count, to[i] += from[i] * factor);
}

static inline float floats_dot(const float *left, const float *right, size_t count) {
    float sums[LANES] = {0};
    FOR_EACH_FLOAT(i, count, sums[i - start_] += left[i] * right[i]);
    for (size_t half = LANES / 2; half > 0; half /= 2)
        for (size_t i = 0; i < half; i++)
            sums[i] += sums[i + half];
    return sums[0];
}

// expf, in a form that compilers turn into vector instructions. Very small results become 0, since
// numbers near the bottom of the range are a hundred times slower to work with.
static inline float quick_exp(float x) {
    float bounded = x < -40 ? -40 : x > 40 ? 40 : x;
    int32_t whole = (int32_t)(bounded * (float)M_LOG2E + 127.5F);
    float twos = (float)(whole - 127);
    float rest = bounded - twos * 0.693359375F + twos * 2.12194440e-4F;
    float series = 1.F / 120 + rest / 720;
    series = 1 + rest * (1 + rest * (0.5F + rest * (1.F / 6 + rest * (1.F / 24 + rest * series))));
    union {
        int32_t bits;
        float value;
    } power = {.bits = whole << 23};
    return x < -40 ? 0 : series * power.value;
}

static inline float quick_sigmoid(float x) {
    return 1 / (1 + quick_exp(-x));
}

// Returns the logarithm of the sum of the exponentials. `out` may be `x`.
float floats_softmax(float *out, const float *x, size_t count);
