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

static inline void floats_add(float *restrict to, const float *restrict from, size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] += from[i];
}

static inline void floats_add_scaled(float *restrict to, const float *restrict from, float factor,
                                     size_t count) {
    for (size_t i = 0; i < count; i++)
        to[i] += from[i] * factor;
}

static inline float floats_dot(const float *left, const float *right, size_t count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += left[i] * right[i];
    return sum;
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
