// Graph attention (Veličković et al., 2018), as PyTorch Geometric's GATConv has it with the mean
// of its heads: each node attends only to the edges that enter it.
#pragma once

#include "nn/layers.h"

// Ascending by `to`.
struct edge_list {
    const uint32_t *from, *to;
    size_t count;
};

struct graph_attention {
    Tensor *weights;         // [heads * outputs, inputs]
    Tensor *source, *target; // [heads, outputs]: the two halves of the attention vector
    Tensor *bias;
};

struct graph_attention graph_attention_new(Model *model, size_t inputs, size_t outputs,
                                           size_t heads);

// `masks` [edges, 1], unless NULL, scale the messages. `*attention` gets [edges, heads].
Tensor *graph_attention_apply(Tape *tape, const struct graph_attention *layer, const Tensor *x,
                              struct edge_list edges, const Tensor *masks, Tensor **attention);
