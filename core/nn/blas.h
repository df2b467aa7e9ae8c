// Matrix products, on OpenBLAS.
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct factor {
    const float *values;
    bool transposed; // it is stored with rows and columns swapped
};

// out [rows, columns] = left [rows, depth] times right [depth, columns], or is increased by that.
void blas_multiply(float *out, size_t rows, size_t columns, size_t depth, struct factor left,
                   struct factor right, bool accumulate);

// A part of a wider matrix, whose rows are `stride` apart.
struct window {
    const float *values;
    size_t stride;
    bool transposed;
};

// The same, times `scale`, on the calling thread.
void blas_multiply_windows(struct window out, size_t rows, size_t columns, size_t depth,
                           struct window left, struct window right, float scale, bool accumulate);
