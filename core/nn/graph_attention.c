#include "nn/graph_attention.h"

#include "nn/step.h"

struct graph_attention graph_attention_new(Model *model, size_t inputs, size_t outputs,
                                           size_t heads) {
    struct graph_attention layer;
    float spread = sqrtf(6 / (float)(heads + outputs));
    layer.weights = model_add(model, heads * outputs, inputs, 0,
                              sqrtf(6 / (float)(inputs + heads * outputs)), "lin.weight");
    layer.source = model_add(model, heads, outputs, 0, spread, "att_src");
    layer.target = model_add(model, heads, outputs, 0, spread, "att_dst");
    layer.bias = model_add(model, 1, outputs, 0, 0, "bias");
    return layer;
}

static size_t group_end(const uint32_t *groups, size_t first, size_t count) {
    size_t end = first + 1;
    while (end < count && groups[end] == groups[first])
        end++;
    return end;
}

static void group_softmax_backward(const struct step *step) {
    size_t heads = step->out->columns;
    const float *y = step->out->values;
    const float *dy = step->out->gradients;
    for (size_t first = 0, end = 0; first < step->out->rows; first = end) {
        end = group_end(step->indices, first, step->out->rows);
        for (size_t start = first * heads; start < (first + 1) * heads; start++) {
            float shared = 0;
            for (size_t i = start; i < end * heads; i += heads)
                shared += y[i] * dy[i];
            for (size_t i = start; i < end * heads; i += heads)
                step->first->gradients[i] += y[i] * (dy[i] - shared);
        }
    }
}

// The softmax of each column, within each run of rows that have one group. Scores are bounded, as
// they come from normalised rows, so their exponentials need no shift.
VECTORISED static void group_softmax(const Tensor *out, const Tensor *x, const uint32_t *groups) {
    float *restrict y = out->values;
    for (size_t i = 0; i < tensor_size(x); i++)
        y[i] = quick_exp(MAX(x->values[i], -30));
    for (size_t first = 0, end = 0; first < x->rows; first = end) {
        end = group_end(groups, first, x->rows);
        for (size_t start = first * x->columns; start < (first + 1) * x->columns; start++) {
            float sum = 0;
            for (size_t i = start; i < end * x->columns; i += x->columns)
                sum += y[i];
            for (size_t i = start; i < end * x->columns; i += x->columns)
                y[i] /= sum;
        }
    }
}

// `first` has the nodes' values by head, `second` the edges' weights, and `saved` the edge list.
VECTORISED static void pass_messages_backward(const struct step *step) {
    const struct edge_list *edges = (const void *)step->saved;
    size_t width = step->out->columns;
    size_t heads = step->second->columns;
    for (size_t edge = 0; edge < edges->count; edge++)
        for (size_t head = 0; head < heads; head++) {
            size_t at = (edges->from[edge] * heads + head) * width;
            const float *dy = step->out->gradients + edges->to[edge] * width;
            if (step->first->gradients)
                floats_add_scaled(step->first->gradients + at, dy,
                                  step->second->values[edge * heads + head], width);
            if (step->second->gradients)
                step->second->gradients[edge * heads + head] +=
                    floats_dot(dy, step->first->values + at, width);
        }
}

// Sums over edges and heads.
VECTORISED static void pass_messages(const Tensor *out, const Tensor *values, const Tensor *weights,
                                     struct edge_list edges) {
    size_t heads = weights->columns;
    memset(out->values, 0, tensor_size(out) * sizeof(float));
    for (size_t edge = 0; edge < edges.count; edge++)
        for (size_t head = 0; head < heads; head++)
            floats_add_scaled(tensor_row(out, edges.to[edge]),
                              tensor_row(values, edges.from[edge]) + head * out->columns,
                              weights->values[edge * heads + head], out->columns);
}

// a . (W h) is (a W) . h, and a W is tiny.
static Tensor *score_ends(Tape *tape, const struct graph_attention *layer, const Tensor *half,
                          const Tensor *x, const uint32_t *ends, size_t count) {
    Tensor **folded = tape_alloc(tape, half->rows * sizeof *folded);
    for (size_t head = 0; head < half->rows; head++)
        folded[head] =
            nn_product(tape, nn_rows(tape, half, head, 1),
                       nn_rows(tape, layer->weights, head * half->columns, half->columns));
    return nn_gather(tape, nn_linear(tape, x, nn_stack(tape, folded, half->rows), NULL), ends,
                     count);
}

Tensor *graph_attention_apply(Tape *tape, const struct graph_attention *layer, const Tensor *x,
                              struct edge_list edges, const Tensor *masks, Tensor **attention) {
    size_t heads = layer->source->rows;
    Tensor *scores =
        nn_add(tape, score_ends(tape, layer, layer->source, x, edges.from, edges.count),
               score_ends(tape, layer, layer->target, x, edges.to, edges.count));
    scores = nn_activate(tape, scores, LEAKY_RELU);
    *attention =
        tape_record(tape, edges.count, heads,
                    (struct step){group_softmax_backward, .first = scores, .indices = edges.to});
    group_softmax(*attention, scores, edges.to);

    Tensor *weights = masks ? nn_multiply(tape, *attention, masks) : *attention;
    Tensor *values = nn_linear(tape, x, nn_scale(tape, layer->weights, 1 / (float)heads, 0), NULL);
    struct step step = {pass_messages_backward, .first = values, .second = weights,
                        .saved = memcpy(tape_alloc(tape, sizeof edges), &edges, sizeof edges)};
    Tensor *out = tape_record(tape, x->rows, layer->source->columns, step);
    pass_messages(out, values, weights, edges);
    return nn_add(tape, out, layer->bias);
}
