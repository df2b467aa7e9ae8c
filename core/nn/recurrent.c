#include "nn/recurrent.h"

#include <math.h>

struct memory {
    Tensor *hidden, *cell;
};

size_t cell_gates(enum cell cell) {
    return cell == CELL_LSTM ? 4 : cell == CELL_GRU ? 3 : 1;
}

struct recurrent recurrent_new(Model *model, enum cell cell, const char *prefix, const char *suffix,
                               size_t inputs, size_t units) {
    struct recurrent layer = {.cell = cell};
    size_t rows = cell_gates(cell) * units;
    float spread = 1 / sqrtf((float)units);
    layer.input.weights =
        model_add(model, rows, inputs, 0, spread, "%sweight_ih_%s", prefix, suffix);
    layer.hidden.weights =
        model_add(model, rows, units, 0, spread, "%sweight_hh_%s", prefix, suffix);
    layer.input.bias = model_add(model, 1, rows, 0, spread, "%sbias_ih_%s", prefix, suffix);
    layer.hidden.bias = model_add(model, 1, rows, 0, spread, "%sbias_hh_%s", prefix, suffix);
    return layer;
}

static Tensor *gate(Tape *tape, const Tensor *all, size_t number, size_t units) {
    return nn_columns(tape, all, number * units, units);
}

static struct memory step_lstm(Tape *tape, const Tensor *sum, struct memory before) {
    size_t units = before.hidden->columns;
    Tensor *admit = nn_activate(tape, gate(tape, sum, 0, units), SIGMOID);
    Tensor *keep = nn_activate(tape, gate(tape, sum, 1, units), SIGMOID);
    Tensor *news = nn_activate(tape, gate(tape, sum, 2, units), TANH);
    Tensor *show = nn_activate(tape, gate(tape, sum, 3, units), SIGMOID);
    Tensor *cell =
        nn_add(tape, nn_multiply(tape, keep, before.cell), nn_multiply(tape, admit, news));
    return (struct memory){nn_multiply(tape, show, nn_activate(tape, cell, TANH)), cell};
}

// The reset gate scales the hidden product together with its bias.
static Tensor *step_gru(Tape *tape, const Tensor *input, const Tensor *hidden,
                        const Tensor *before) {
    size_t units = before->columns;
    Tensor *sum =
        nn_add(tape, nn_columns(tape, input, 0, 2 * units), nn_columns(tape, hidden, 0, 2 * units));
    Tensor *gates = nn_activate(tape, sum, SIGMOID);
    Tensor *reset = nn_multiply(tape, gate(tape, gates, 0, units), gate(tape, hidden, 2, units));
    Tensor *news = nn_activate(tape, nn_add(tape, gate(tape, input, 2, units), reset), TANH);
    Tensor *difference = nn_add(tape, before, nn_scale(tape, news, -1, 0));
    return nn_add(tape, news, nn_multiply(tape, gate(tape, gates, 1, units), difference));
}

static struct memory step(Tape *tape, const struct recurrent *layer, const Tensor *input,
                          struct memory before) {
    Tensor *hidden = dense_apply(tape, &layer->hidden, before.hidden);
    if (layer->cell == CELL_GRU)
        return (struct memory){step_gru(tape, input, hidden, before.hidden), before.cell};
    Tensor *sum = nn_add(tape, input, hidden);
    if (layer->cell == CELL_LSTM)
        return step_lstm(tape, sum, before);
    return (struct memory){nn_activate(tape, sum, layer->cell == CELL_TANH ? TANH : RELU),
                           before.cell};
}

Tensor *recurrent_apply(Tape *tape, const struct recurrent *layer, const Tensor *projected,
                        struct packing packing, bool backwards) {
    Tensor **states = tape_alloc(tape, packing.steps * sizeof *states);
    Tensor *zeros = tape_filled(tape, packing.sizes[0], layer->hidden.weights->columns, 0);
    struct memory memory = {zeros, zeros};
    for (size_t turn = 0, done = 0; turn < packing.steps; turn++) {
        size_t at = backwards ? packing.steps - 1 - turn : turn;
        size_t size = packing.sizes[at];
        Tensor *input =
            nn_rows(tape, projected, backwards ? projected->rows - done - size : done, size);
        memory = step(tape, layer, input,
                      (struct memory){nn_rows(tape, memory.hidden, 0, size),
                                      nn_rows(tape, memory.cell, 0, size)});
        states[at] = memory.hidden;
        done += size;
    }
    return nn_stack(tape, states, packing.steps);
}
