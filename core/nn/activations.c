#include "base/parallel.h"
#include "nn/step.h"

enum {
    CELLS_FOR_A_THREAD = 1 << 17
};

static const float LEAK = 0.2F;

// The normal distribution's integral, to 1e-7 (Abramowitz and Stegun, 26.2.17).
static inline float normal_density(float x) {
    return 0.39894228F * quick_exp(-x * x / 2);
}

static inline float normal_share(float x) {
    float t = 1 / (1 + 0.2316419F * fabsf(x));
    float series = 1.781477937F + t * (-1.821255978F + t * 1.330274429F);
    float tail = normal_density(x) * t * (0.319381530F + t * (-0.356563782F + t * series));
    return x < 0 ? tail : 1 - tail;
}

// log(1 + x) for x from 0 to 1, as 2 atanh(x / (2 + x)).
static inline float log_above_one(float x) {
    float z = x / (2 + x);
    float square = z * z;
    float series = 1.F / 7 + square * (1.F / 9 + square * (1.F / 11 + square / 13));
    return 2 * z * (1 + square * (1.F / 3 + square * (1.F / 5 + square * series)));
}

// A loop for each activation, since a choice inside one loop would not be vectorised.
#define FOR_EACH_CELL(activation, statement) \
    case activation:                         \
        for (size_t i = 0; i < size; i++)    \
            statement;                       \
        break

// The cells of a share start at `*first`.
static size_t share_of(const struct step *step, size_t share, size_t *first) {
    *first = share * CELLS_FOR_A_THREAD;
    return MIN(tensor_size(step->out) - *first, CELLS_FOR_A_THREAD);
}

static void in_shares(const struct step *step, void (*work)(size_t share, void *step)) {
    size_t shares = (tensor_size(step->out) + CELLS_FOR_A_THREAD - 1) / CELLS_FOR_A_THREAD;
    if (shares > 1)
        parallel_for(shares, work, (void *)step);
    else
        work(0, (void *)step);
}

VECTORISED static void share_backward(size_t share, void *context) {
    const struct step *step = context;
    size_t first = 0;
    size_t size = share_of(step, share, &first);
    const float *x = step->first->values + first;
    const float *y = step->out->values + first;
    const float *dy = step->out->gradients + first;
    float *restrict dx = step->first->gradients + first;
    switch ((enum activation)step->number) {
        FOR_EACH_CELL(RELU, dx[i] += dy[i] * (x[i] > 0 ? 1.F : 0.F));
        FOR_EACH_CELL(LEAKY_RELU, dx[i] += dy[i] * (x[i] > 0 ? 1 : LEAK));
        FOR_EACH_CELL(SIGMOID, dx[i] += dy[i] * y[i] * (1 - y[i]));
        FOR_EACH_CELL(TANH, dx[i] += dy[i] * (1 - y[i] * y[i]));
        FOR_EACH_CELL(GELU, dx[i] += dy[i] * (normal_share(x[i]) + x[i] * normal_density(x[i])));
        FOR_EACH_CELL(SOFTPLUS, dx[i] += dy[i] * quick_sigmoid(x[i]));
    }
}

static void activate_backward(const struct step *step) {
    in_shares(step, share_backward);
}

VECTORISED static void share_forward(size_t share, void *context) {
    const struct step *step = context;
    size_t first = 0;
    size_t size = share_of(step, share, &first);
    const float *x = step->first->values + first;
    float *restrict y = step->out->values + first;
    switch ((enum activation)step->number) {
        FOR_EACH_CELL(RELU, y[i] = x[i] > 0 ? x[i] : 0);
        FOR_EACH_CELL(LEAKY_RELU, y[i] = x[i] * (x[i] > 0 ? 1 : LEAK));
        FOR_EACH_CELL(SIGMOID, y[i] = quick_sigmoid(x[i]));
        FOR_EACH_CELL(TANH, y[i] = 2 * quick_sigmoid(2 * x[i]) - 1);
        FOR_EACH_CELL(GELU, y[i] = x[i] * normal_share(x[i]));
        FOR_EACH_CELL(SOFTPLUS,
                      y[i] = (x[i] > 0 ? x[i] : 0) + log_above_one(quick_exp(-fabsf(x[i]))));
    }
}

Tensor *nn_activate(Tape *tape, const Tensor *x, enum activation activation) {
    Tensor *out = tape_record(tape, x->rows, x->columns,
                              (struct step){activate_backward, .first = x, .number = activation});
    in_shares(&(struct step){.first = x, .out = out, .number = activation}, share_forward);
    return out;
}
