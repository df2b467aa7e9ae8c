#include "base/json.h"
#include "base/text.h"
#include "nn/graph_attention.h"
#include "nn/recurrent.h"
#include "tests/unit/support.h"

#include <math.h>

enum {
    MOST_INPUTS = 8
};

static const uint32_t INDICES[] = {2, 0, 2, 1};

static int position_in(const char *name, const char *const *names) {
    int position = 0;
    while (names[position] && strcmp(name, names[position]) != 0)
        position++;
    return names[position] ? position : -1;
}

static Tensor *after_adam(Tape *tape, const Tensor *x) {
    g_assert(x);
    g_auto(Model) model = {0};
    Tensor *trained = model_add(&model, x->rows, x->columns, 0, 0, "x");
    memcpy(trained->values, x->values, tensor_size(x) * sizeof(float));
    g_autoptr(Tape) own = tape_new(TAPE_LEARN);
    for (int i = 0; i < 10; i++) {
        tape_backward(own, nn_activate(own, trained, GELU));
        model_step(&model, (struct adam){.rate = 0.1F, .decay = 0.2F});
    }
    Tensor *out = tape_tensor(tape, x->rows, x->columns);
    memcpy(out->values, trained->values, tensor_size(x) * sizeof(float));
    return out;
}

static Tensor *apply_layer(Tape *tape, const char *name, Tensor *const *in) {
    struct dense dense = {in[1], in[2]};
    if (strcmp(name, "linear") == 0)
        return dense_apply(tape, &dense, in[0]);
    if (strcmp(name, "convolve") == 0)
        return convolve(tape, &dense, in[0], 2);
    if (strcmp(name, "layer_norm") == 0)
        return layer_norm_apply(tape, &(struct layer_norm){in[1], in[2], 1e-5F}, in[0]);
    static const uint32_t ends[2][6] = {{1, 2, 3, 0, 0, 1}, {0, 0, 0, 1, 3, 3}};
    if (strcmp(name, "graph_attention") == 0)
        return graph_attention_apply(tape, &(struct graph_attention){in[1], in[2], in[3], in[4]},
                                     in[0], (struct edge_list){ends[0], ends[1], 6}, in[5],
                                     &(Tensor *){NULL});
    bool backwards = strcmp(name, "backward_lstm") == 0;
    int cell = position_in(name, (const char *[]){"lstm", "gru", "rnn", "relu_rnn", NULL});
    assert_true(backwards || cell >= 0);
    struct recurrent layer = {
        backwards ? CELL_LSTM : (enum cell)cell, {in[1], in[3]}, {in[2], in[4]}};
    static const uint32_t sizes[2][3] = {{3, 2, 1}, {2, 2, 2}};
    return recurrent_apply(tape, &layer, dense_apply(tape, &layer.input, in[0]),
                           (struct packing){sizes[backwards], 3}, backwards);
}

static Tensor *apply(Tape *tape, const char *name, Tensor *const *in) {
    int activation = position_in(
        name, (const char *[]){"relu", "leaky_relu", "sigmoid", "tanh", "gelu", "softplus", NULL});
    if (activation >= 0)
        return nn_activate(tape, in[0], (enum activation)activation);
#define OPERATION(start, result) \
    if (text_after(name, start)) \
    return result
    OPERATION("product", nn_product(tape, in[0], in[1]));
    OPERATION("add", nn_add(tape, in[0], in[1]));
    OPERATION("multiply", nn_multiply(tape, in[0], in[1]));
    OPERATION("scale", nn_scale(tape, in[0], 3, -2));
    OPERATION("slices", nn_columns(tape, nn_rows(tape, nn_reshape(tape, in[0], 5, 4), 1, 3), 1, 2));
    OPERATION("join", nn_join(tape, in, 2));
    OPERATION("stack", nn_stack(tape, in, 2));
    OPERATION("gather", nn_gather(tape, in[0], INDICES, 4));
    OPERATION("scatter", nn_scatter(tape, in[0], INDICES, 3));
    OPERATION("max_pool", nn_max_pool(tape, in[0], 2));
    OPERATION("softmax", nn_softmax(tape, in[0]));
    OPERATION("mean", nn_mean(tape, in[0]));
    OPERATION("binary_loss", nn_binary_loss(tape, in[0], in[1]));
    OPERATION("class_loss", nn_class_loss(tape, in[0], INDICES));
    OPERATION("adam", after_adam(tape, in[0]));
    return apply_layer(tape, name, in);
}

static Tensor *weighted_sum(Tape *tape, const Tensor *output) {
    Tensor *weights = tape_tensor(tape, output->rows, output->columns);
    for (size_t i = 0; i < tensor_size(output); i++)
        weights->values[i] = cosf((float)i);
    return nn_sum(tape, nn_multiply(tape, output, weights));
}

static void assert_matches(const float *values, size_t count, const cJSON *expected) {
    assert_int_equal(count, cJSON_GetArraySize(expected));
    const cJSON *number = NULL;
    cJSON_ArrayForEach(number, expected)
        assert_near(*values++, number->valuedouble, 2e-5 * (1 + fabs(number->valuedouble)));
}

static void check_differences(const char *name, Tensor *const *inputs, Tensor *x) {
    static const float step = 0.004F;
    g_autoptr(Tape) tape = tape_new(TAPE_PREDICT);
    for (size_t i = 0; i < tensor_size(x); i++) {
        float middle = x->values[i];
        x->values[i] = middle + step;
        double above = weighted_sum(tape, apply(tape, name, inputs))->values[0];
        x->values[i] = middle - step;
        double below = weighted_sum(tape, apply(tape, name, inputs))->values[0];
        x->values[i] = middle;
        assert_near(x->gradients[i], (above - below) / (2 * step),
                    3e-3 * (1 + fabsf(x->gradients[i])));
    }
}

static void check_operation(const cJSON *fixture) {
    const char *name = json_text(fixture, "name");
    g_auto(Model) model = {0};
    Tensor *inputs[MOST_INPUTS] = {0};
    size_t count = 0;
    const cJSON *input = NULL;
    cJSON_ArrayForEach(input, json_member(fixture, "inputs")) {
        const cJSON *values = json_member(input, "values");
        size_t rows = (size_t)json_number_or(input, "rows", 1);
        inputs[count] =
            model_add(&model, rows, (size_t)cJSON_GetArraySize(values) / rows, 0, 0, "x");
        for (size_t i = 0; i < tensor_size(inputs[count]); i++)
            inputs[count]->values[i] = (float)cJSON_GetArrayItem(values, (int)i)->valuedouble;
        count++;
    }
    g_autoptr(Tape) tape = tape_new(TAPE_LEARN);
    const Tensor *output = apply(tape, name, inputs);
    assert_matches(output->values, tensor_size(output), json_member(fixture, "output"));
    tape_backward(tape, weighted_sum(tape, output));
    for (size_t i = 0; i < count && output->gradients; i++) {
        input = cJSON_GetArrayItem(json_member(fixture, "inputs"), (int)i);
        assert_matches(inputs[i]->gradients, tensor_size(inputs[i]),
                       json_member(input, "gradients"));
        check_differences(name, inputs, inputs[i]);
    }
    assert_true(output->gradients || strcmp(name, "adam") == 0);
}

static void operations_match_pytorch_and_finite_differences(void **state) {
    g_autoptr(cJSON) fixtures = json_read("tests/fixtures/operations.json");
    assert_true(cJSON_GetArraySize(fixtures) > 30);
    const cJSON *fixture = NULL;
    cJSON_ArrayForEach(fixture, fixtures)
        check_operation(fixture);
}

static void large_products_match_a_plain_loop(void **state) {
    static const size_t shapes[][3] = {{600, 130, 300}, {130, 600, 300}};
    for (size_t shape = 0; shape < G_N_ELEMENTS(shapes); shape++) {
        size_t depth = shapes[shape][2];
        g_auto(Model) model = {0};
        Tensor *x = model_add(&model, shapes[shape][0], depth, 0, 1, "x");
        Tensor *weights = model_add(&model, shapes[shape][1], depth, 0, 1, "w");
        g_autoptr(Tape) tape = tape_new(TAPE_LEARN);
        const Tensor *out = nn_linear(tape, x, weights, NULL);
        tape_backward(tape, nn_multiply(tape, out, out));
        for (int trial = 0; trial < 200; trial++) {
            size_t row = random_below(&model.random, x->rows);
            size_t unit = random_below(&model.random, weights->rows);
            size_t column = random_below(&model.random, depth);
            double value = 0;
            double of_x = 0;
            double of_weight = 0;
            for (size_t i = 0; i < depth; i++)
                value += tensor_row(x, row)[i] * tensor_row(weights, unit)[i];
            for (size_t i = 0; i < weights->rows; i++)
                of_x += 2 * tensor_row(out, row)[i] * tensor_row(weights, i)[column];
            for (size_t i = 0; i < x->rows; i++)
                of_weight += 2 * tensor_row(out, i)[unit] * tensor_row(x, i)[column];
            assert_near(tensor_row(out, row)[unit], value, 1e-4);
            assert_near(x->gradients[row * depth + column], of_x, 1e-2);
            assert_near(weights->gradients[unit * depth + column], of_weight, 1e-2);
        }
    }
}

static void dropout_keeps_the_mean_and_only_acts_in_training(void **state) {
    g_autoptr(Tape) tape = tape_new(TAPE_LEARN);
    const Tensor *out =
        nn_dropout(tape, tape_filled(tape, 100, 100, 3), 0.25F, &(struct random){1});
    assert_near(nn_mean(tape, out)->values[0], 3, 0.06);
    for (size_t i = 0; i < tensor_size(out); i++)
        assert_near(fabsf(out->values[i] - 2), 2, 1e-6);
    tape_reset(tape, TAPE_PREDICT);
    const Tensor *x = tape_filled(tape, 2, 2, 3);
    assert_ptr_equal(nn_dropout(tape, x, 0.25F, NULL), x);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_match_pytorch_and_finite_differences),
        cmocka_unit_test(large_products_match_a_plain_loop),
        cmocka_unit_test(dropout_keeps_the_mean_and_only_acts_in_training),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
