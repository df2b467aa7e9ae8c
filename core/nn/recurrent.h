// One direction of one layer of a recurrent network, with PyTorch's weights and order of gates.
#pragma once

#include "nn/layers.h"

enum cell {
    CELL_LSTM,
    CELL_GRU,
    CELL_TANH,
    CELL_RELU,
};

struct recurrent {
    enum cell cell;
    struct dense input, hidden;
};

// Sequences, longest first, laid out step by step: all first rows, then all second rows, and so on.
struct packing {
    const uint32_t *sizes; // how many sequences reach each step
    size_t steps;
};

size_t cell_gates(enum cell cell);

// Parameters are named like "<prefix>weight_ih_<suffix>".
struct recurrent recurrent_new(Model *model, enum cell cell, const char *prefix, const char *suffix,
                               size_t inputs, size_t units);

// The hidden state after each row, in the same layout. `projected` is the rows with the layer's
// `input` applied. Only sequences of one length can be read backwards.
Tensor *recurrent_apply(Tape *tape, const struct recurrent *layer, const Tensor *projected,
                        struct packing packing, bool backwards);
