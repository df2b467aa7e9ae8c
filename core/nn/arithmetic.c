// Sums and products, cell by cell.
#include "nn/step.h"

// How to walk x in stretches, so that the other operand is a stretch as long or a single number.
struct walk {
    size_t stretches, length;
    size_t advance; // of the other operand, from one stretch to the next
    bool is_single;
};

static struct walk walk_of(const Tensor *x, const Tensor *other) {
    assert((other->rows == x->rows || other->rows == 1) &&
           (other->columns == x->columns || other->columns == 1));
    if (tensor_size(other) == tensor_size(x) || tensor_size(other) == 1)
        return (struct walk){1, tensor_size(x), 0, tensor_size(other) == 1};
    return (struct walk){x->rows, x->columns, other->rows > 1, other->rows > 1};
}

// Adds `from` times `other`, or times 1 without one, to `to`. Both have the shape of x.
VECTORISED static void add_spread(float *restrict to, const float *from, const float *other,
                                  struct walk walk) {
    for (size_t at = 0; at < walk.stretches; at++, to += walk.length, from += walk.length) {
        float factor = other ? other[at * walk.advance] : 1;
        if (!other || walk.is_single)
            floats_add_scaled(to, from, factor, walk.length);
        else
            FOR_EACH_FLOAT(i, walk.length, to[i] += from[i] * other[i]);
    }
}

// Adds `from` times `x`, or times 1 without one, to `to`, which has the other operand's shape.
VECTORISED static void add_gathered(float *restrict to, const float *from, const float *x,
                                    struct walk walk) {
    for (size_t at = 0; at < walk.stretches * walk.length; at += walk.length, to += walk.advance) {
        if (!walk.is_single && x)
            FOR_EACH_FLOAT(i, walk.length, to[i] += from[at + i] * x[at + i]);
        else if (!walk.is_single)
            floats_add(to, from + at, walk.length);
        if (!walk.is_single)
            continue;
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t i = at; i < at + walk.length; i++)
            sum += x ? from[i] * x[i] : from[i];
        *to += sum;
    }
}

// `number` says whether the step multiplied.
static void combine_backward(const struct step *step) {
    struct walk walk = walk_of(step->first, step->second);
    if (step->first->gradients)
        add_spread(step->first->gradients, step->out->gradients,
                   step->number ? step->second->values : NULL, walk);
    if (step->second->gradients)
        add_gathered(step->second->gradients, step->out->gradients,
                     step->number ? step->first->values : NULL, walk);
}

VECTORISED static void combine(float *restrict out, const float *x, const float *other,
                               struct walk walk, bool multiply) {
    for (size_t at = 0; at < walk.stretches * walk.length; at += walk.length, other += walk.advance)
        if (walk.is_single)
            FOR_EACH_FLOAT(i, walk.length,
                           out[at + i] = multiply ? x[at + i] * *other : x[at + i] + *other);
        else if (multiply)
            FOR_EACH_FLOAT(i, walk.length, out[at + i] = x[at + i] * other[i]);
        else
            FOR_EACH_FLOAT(i, walk.length, out[at + i] = x[at + i] + other[i]);
}

static Tensor *record_combined(Tape *tape, const Tensor *x, const Tensor *other, bool multiply) {
    Tensor *out = tape_record(
        tape, x->rows, x->columns,
        (struct step){combine_backward, .first = x, .second = other, .number = multiply});
    combine(out->values, x->values, other->values, walk_of(x, other), multiply);
    return out;
}

Tensor *nn_add(Tape *tape, const Tensor *x, const Tensor *other) {
    return record_combined(tape, x, other, false);
}

Tensor *nn_multiply(Tape *tape, const Tensor *x, const Tensor *other) {
    return record_combined(tape, x, other, true);
}

Tensor *nn_scale(Tape *tape, const Tensor *x, float factor, float shift) {
    Tensor *scaled =
        factor == 1 ? (Tensor *)x : nn_multiply(tape, x, tape_filled(tape, 1, 1, factor));
    return shift == 0 ? scaled : nn_add(tape, scaled, tape_filled(tape, 1, 1, shift));
}

Tensor *nn_dropout(Tape *tape, const Tensor *x, float share, struct random *random) {
    if (!tape_is_learning(tape) || share == 0)
        return (Tensor *)x;
    Tensor *mask = tape_tensor(tape, x->rows, x->columns);
    for (size_t i = 0; i < tensor_size(mask); i++)
        mask->values[i] = (float)(random_share(random) >= share) / (1 - share);
    return nn_multiply(tape, x, mask);
}

static void sum_backward(const struct step *step) {
    for (size_t i = 0; i < tensor_size(step->first); i++)
        step->first->gradients[i] += step->out->gradients[0];
}

Tensor *nn_sum(Tape *tape, const Tensor *x) {
    Tensor *out = tape_record(tape, 1, 1, (struct step){sum_backward, .first = x});
    out->values[0] = 0;
    add_gathered(out->values, x->values, NULL, walk_of(x, out));
    return out;
}

Tensor *nn_mean(Tape *tape, const Tensor *x) {
    return nn_scale(tape, nn_sum(tape, x), 1.F / (float)MAX(tensor_size(x), 1), 0);
}

// -t log s(x) - (1 - t) log(1 - s(x)) is softplus(x) - t x.
Tensor *nn_binary_loss(Tape *tape, const Tensor *logits, const Tensor *targets) {
    Tensor *reward = nn_scale(tape, nn_multiply(tape, logits, targets), -1, 0);
    return nn_mean(tape, nn_add(tape, nn_activate(tape, logits, SOFTPLUS), reward));
}
