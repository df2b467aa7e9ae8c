// Multi-head attention. The way back works the weights out again, a block of queries at a time,
// which is quicker than fetching them from memory.
#include "base/parallel.h"
#include "nn/blas.h"
#include "nn/step.h"

enum {
    BLOCK = 128
};

struct attention {
    const Tensor *queries, *keys, *values, *out;
    size_t heads, count;
    const struct sequence_rows *sequences;
    bool goes_back;
};

static struct window head_of(const Tensor *whole, bool of_gradients, size_t row, size_t column,
                             bool transposed) {
    return (struct window){(of_gradients ? whole->gradients : whole->values) +
                               row * whole->columns + column,
                           whole->columns, transposed};
}

VECTORISED static void through_softmax(float *restrict gradients, const float *weights, size_t rows,
                                       size_t columns) {
    for (size_t row = 0; row < rows; row++, gradients += columns, weights += columns) {
        float shared = floats_dot(weights, gradients, columns);
        for (size_t i = 0; i < columns; i++)
            gradients[i] = weights[i] * (gradients[i] - shared);
    }
}

static void attend(size_t index, void *context) {
    const struct attention *a = context;
    struct sequence_rows rows = a->sequences[index / a->heads];
    size_t width = a->keys->columns / a->heads;
    size_t column = index % a->heads * width;
    size_t keys = rows.keys;
    float scale = 1 / sqrtf((float)width);
    g_autofree float *weights = g_new(float, keys *BLOCK * 2);
    float *gradients = weights + BLOCK * keys;
    for (size_t first = rows.first_query; first < rows.first_query + rows.queries; first += BLOCK) {
        size_t count = MIN(BLOCK, rows.first_query + rows.queries - first);
        blas_multiply_windows((struct window){weights, keys, false}, count, keys, width,
                              head_of(a->queries, false, first, column, false),
                              head_of(a->keys, false, rows.first_key, column, true), scale, false);
        for (size_t row = 0; row < count; row++)
            floats_softmax(weights + row * keys, weights + row * keys, keys);
        if (!a->goes_back) {
            blas_multiply_windows(head_of(a->out, false, first, column, false), count, width, keys,
                                  (struct window){weights, keys, false},
                                  head_of(a->values, false, rows.first_key, column, false), 1,
                                  false);
            continue;
        }
        struct window incoming = head_of(a->out, true, first, column, false);
        blas_multiply_windows(head_of(a->values, true, rows.first_key, column, false), keys, width,
                              count, (struct window){weights, keys, true}, incoming, 1, true);
        blas_multiply_windows((struct window){gradients, keys, false}, count, keys, width, incoming,
                              head_of(a->values, false, rows.first_key, column, true), 1, false);
        through_softmax(gradients, weights, count, keys);
        blas_multiply_windows(head_of(a->queries, true, first, column, false), count, width, keys,
                              (struct window){gradients, keys, false},
                              head_of(a->keys, false, rows.first_key, column, false), scale, true);
        blas_multiply_windows(head_of(a->keys, true, rows.first_key, column, false), keys, width,
                              count, (struct window){gradients, keys, true},
                              head_of(a->queries, false, first, column, false), scale, true);
    }
}

// `saved` holds the attention.
static void attention_backward(const struct step *step) {
    struct attention attention = *(const struct attention *)step->saved;
    assert(attention.queries->gradients && attention.keys->gradients &&
           attention.values->gradients);
    attention.goes_back = true;
    parallel_for(attention.count * attention.heads, attend, &attention);
}

Tensor *nn_attention(Tape *tape, Tensor *const parts[3], size_t heads,
                     const struct sequence_rows *sequences, size_t count) {
    struct attention *attention = tape_alloc(tape, sizeof *attention);
    Tensor *out = tape_record(
        tape, parts[0]->rows, parts[0]->columns,
        (struct step){attention_backward, .first = parts[0], .saved = (const float *)attention});
    *attention =
        (struct attention){parts[0], parts[1], parts[2], out, heads, count, sequences, false};
    parallel_for(count * heads, attend, attention);
    return out;
}
