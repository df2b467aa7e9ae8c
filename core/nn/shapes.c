// Operations that only move cells about.
#include "base/vec.h"
#include "nn/step.h"

Tensor *nn_reshape(Tape *tape, const Tensor *x, size_t rows, size_t columns) {
    assert(rows * columns == tensor_size(x));
    Tensor *view = tape_view(tape, rows, columns, x->values);
    view->gradients = x->gradients;
    return view;
}

Tensor *nn_rows(Tape *tape, const Tensor *x, size_t first, size_t count) {
    assert(first + count <= x->rows);
    Tensor *view = tape_view(tape, count, x->columns, tensor_row(x, first));
    view->gradients = x->gradients ? x->gradients + first * x->columns : NULL;
    return view;
}

VECTORISED static void columns_backward(const struct step *step) {
    const Tensor *out = step->out;
    for (size_t row = 0; row < out->rows; row++)
        floats_add(step->first->gradients + row * step->first->columns + step->number,
                   out->gradients + row * out->columns, out->columns);
}

Tensor *nn_columns(Tape *tape, const Tensor *x, size_t first, size_t count) {
    assert(first + count <= x->columns);
    Tensor *out = tape_record(tape, x->rows, count,
                              (struct step){columns_backward, .first = x, .number = first});
    for (size_t row = 0; row < x->rows; row++)
        memcpy(tensor_row(out, row), tensor_row(x, row) + first, count * sizeof(float));
    return out;
}

// `saved` holds the parts. Stacking is joining with each part taken as one long row.
VECTORISED static void join_backward(const struct step *step) {
    const Tensor *const *parts = (const void *)step->saved;
    const float *from = step->out->gradients;
    size_t rows = step->factor != 0 ? 1 : step->out->rows;
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < step->number; i++) {
            size_t length = tensor_size(parts[i]) / rows;
            if (parts[i]->gradients)
                floats_add(parts[i]->gradients + row * length, from, length);
            from += length;
        }
}

static Tensor *join(Tape *tape, Tensor *const *parts, size_t count, bool stacking) {
    struct step step = {join_backward, .first = parts[0], .number = count, .factor = stacking};
    step.saved = memcpy(tape_alloc(tape, count * sizeof *parts), parts, count * sizeof *parts);
    size_t extent = 0;
    for (size_t i = 0; i < count; i++) {
        extent += stacking ? parts[i]->rows : parts[i]->columns;
        step.first = parts[i]->gradients ? parts[i] : step.first;
    }
    Tensor *out = tape_record(tape, stacking ? extent : parts[0]->rows,
                              stacking ? parts[0]->columns : extent, step);
    float *to = out->values;
    size_t rows = stacking ? 1 : out->rows;
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < count; i++) {
            size_t length = tensor_size(parts[i]) / rows;
            to = mempcpy(to, parts[i]->values + row * length, length * sizeof *to);
        }
    return out;
}

Tensor *nn_join(Tape *tape, Tensor *const *parts, size_t count) {
    return join(tape, parts, count, false);
}

Tensor *nn_stack(Tape *tape, Tensor *const *parts, size_t count) {
    return join(tape, parts, count, true);
}

// Adds rows of `from` to rows of `to`. One side goes in order, and the other by `indices`.
VECTORISED static void add_rows(float *to, const float *from, const uint32_t *indices, size_t count,
                                size_t columns, bool scattering) {
    for (size_t i = 0; i < count; i++)
        if (indices[i] != NONE)
            floats_add(to + (scattering ? indices[i] : i) * columns,
                       from + (scattering ? i : indices[i]) * columns, columns);
}

// `number` says whether the step gathered.
static void indexed_backward(const struct step *step) {
    add_rows(step->first->gradients, step->out->gradients, step->indices,
             step->number ? step->out->rows : step->first->rows, step->out->columns, step->number);
}

static Tensor *move_rows(Tape *tape, const Tensor *x, const uint32_t *indices, size_t rows,
                         bool gathering) {
    Tensor *out = tape_record(
        tape, rows, x->columns,
        (struct step){indexed_backward, .first = x, .indices = indices, .number = gathering});
    memset(out->values, 0, tensor_size(out) * sizeof(float));
    add_rows(out->values, x->values, indices, gathering ? rows : x->rows, x->columns, !gathering);
    return out;
}

Tensor *nn_gather(Tape *tape, const Tensor *x, const uint32_t *indices, size_t count) {
    return move_rows(tape, x, indices, count, true);
}

Tensor *nn_scatter(Tape *tape, const Tensor *x, const uint32_t *indices, size_t rows) {
    return move_rows(tape, x, indices, rows, false);
}

// Among equals, the first takes the gradient.
VECTORISED static void max_pool_backward(const struct step *step) {
    size_t columns = step->out->columns;
    for (size_t row = 0; row < step->first->rows; row++) {
        const float *x = tensor_row(step->first, row);
        const float *highest = tensor_row(step->out, row / step->number);
        float *restrict left = step->out->gradients + row / step->number * columns;
        float *restrict to = step->first->gradients + row * columns;
        for (size_t i = 0; i < columns; i++) {
            float taken = left[i] * (x[i] == highest[i] ? 1.F : 0.F);
            to[i] += taken;
            left[i] -= taken;
        }
    }
}

VECTORISED static void max_pool(const Tensor *out, const Tensor *x, size_t width) {
    for (size_t row = 0; row < x->rows; row++) {
        float *restrict highest = tensor_row(out, row / width);
        const float *values = tensor_row(x, row);
        if (row % width == 0)
            memcpy(highest, values, x->columns * sizeof *values);
        for (size_t i = 0; i < x->columns; i++)
            highest[i] = MAX(highest[i], values[i]);
    }
}

Tensor *nn_max_pool(Tape *tape, const Tensor *x, size_t width) {
    assert(x->rows % width == 0);
    Tensor *out = tape_record(tape, x->rows / width, x->columns,
                              (struct step){max_pool_backward, .first = x, .number = width});
    max_pool(out, x, width);
    return out;
}
