#include "nn/blas.h"
#include "nn/step.h"

// `number` says whether the second factor is transposed, as a layer's weights are.
VECTORISED static void product_backward(const struct step *step) {
    const Tensor *left = step->first;
    const Tensor *right = step->second;
    const Tensor *out = step->out;
    if (left->gradients)
        blas_multiply(left->gradients, left->rows, left->columns, out->columns,
                      (struct factor){out->gradients, false},
                      (struct factor){right->values, !step->number}, true);
    if (right->gradients)
        blas_multiply(right->gradients, right->rows, right->columns, out->rows,
                      (struct factor){step->number ? out->gradients : left->values, true},
                      (struct factor){step->number ? left->values : out->gradients, false}, true);
    for (size_t row = 0; step->third && step->third->gradients && row < out->rows; row++)
        floats_add(step->third->gradients, out->gradients + row * out->columns, out->columns);
}

Tensor *nn_linear(Tape *tape, const Tensor *x, const Tensor *weights, const Tensor *bias) {
    assert(x->columns == weights->columns);
    Tensor *out = tape_record(
        tape, x->rows, weights->rows,
        (struct step){product_backward, .first = x, .second = weights, .third = bias, .number = 1});
    for (size_t row = 0; bias && row < out->rows; row++)
        memcpy(tensor_row(out, row), bias->values, out->columns * sizeof(float));
    blas_multiply(out->values, out->rows, out->columns, x->columns,
                  (struct factor){x->values, false}, (struct factor){weights->values, true},
                  bias != NULL);
    return out;
}

Tensor *nn_product(Tape *tape, const Tensor *left, const Tensor *right) {
    assert(left->columns == right->rows);
    Tensor *out = tape_record(tape, left->rows, right->columns,
                              (struct step){product_backward, .first = left, .second = right});
    blas_multiply(out->values, out->rows, out->columns, left->columns,
                  (struct factor){left->values, false}, (struct factor){right->values, false},
                  false);
    return out;
}
