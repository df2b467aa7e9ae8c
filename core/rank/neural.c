// MLP-FL, CNN-FL and BiLSTM-FL, as in Zhang et al., Journal of Software 35(5), 2024. An input is a
// class of equal columns that some failing test runs, rather than a line; other lines score 0.
// Past `most_inputs`, so do the classes that Ochiai ranks lowest.
#include "rank/neural.h"

#include "nn/deck.h"
#include "nn/recurrent.h"

#include <math.h>

enum {
    BATCH = 32,
    HIDDEN = 64,

    KERNELS = 32, // and twice as many in the second convolution
    FIRST_WIDTH = 5,
    SECOND_WIDTH = 2,
    POOL = 2,
    CNN_SPAN = POOL * POOL,

    GROUPS = 4,
    UNITS = 24,
};

static const float DROPOUT = 0.1F;

struct network {
    Model model;
    struct dense layers[3], verdict;
    struct recurrent recurrent[2][2]; // by depth and direction
};

struct architecture {
    size_t span; // inputs are padded to a multiple of this
    size_t most_inputs;
    uint32_t steps;
    float rate;
    // Returns the width of what `features` gives.
    size_t (*build)(struct network *network, size_t inputs);
    Tensor *(*features)(Tape *tape, struct network *network, const Tensor *rows);
};

// Weights that belong to single inputs start near 0, or their first values would pose as scores.
static void quieten(Tensor *weights) {
    for (size_t i = 0; i < tensor_size(weights); i++)
        weights->values[i] /= 50;
}

static size_t build_mlp(struct network *network, size_t inputs) {
    size_t width = CLAMP(inputs / 2, HIDDEN / 2, HIDDEN);
    network->layers[0] = dense_new(&network->model, "first", inputs, width);
    network->layers[1] = dense_new(&network->model, "second", width, width);
    quieten(network->layers[0].weights);
    return width;
}

static Tensor *mlp_features(Tape *tape, struct network *network, const Tensor *rows) {
    Tensor *x = nn_activate(tape, dense_apply(tape, &network->layers[0], rows), RELU);
    x = nn_dropout(tape, x, DROPOUT, &network->model.random);
    return nn_activate(tape, dense_apply(tape, &network->layers[1], x), RELU);
}

static size_t build_cnn(struct network *network, size_t inputs) {
    size_t kernels = KERNELS;
    network->layers[0] = dense_new(&network->model, "first", FIRST_WIDTH, kernels);
    network->layers[1] = dense_new(&network->model, "second", SECOND_WIDTH * kernels, 2 * kernels);
    network->layers[2] =
        dense_new(&network->model, "dense", inputs / CNN_SPAN * 2 * kernels, HIDDEN);
    quieten(network->layers[2].weights);
    return HIDDEN;
}

static Tensor *cnn_features(Tape *tape, struct network *network, const Tensor *rows) {
    Tensor *x = nn_reshape(tape, rows, tensor_size(rows), 1);
    for (int i = 0; i < 2; i++) {
        x = convolve(tape, &network->layers[i], x, rows->rows);
        x = nn_activate(tape, nn_max_pool(tape, x, POOL), RELU);
    }
    x = nn_reshape(tape, x, rows->rows, tensor_size(x) / rows->rows);
    return nn_activate(tape, dense_apply(tape, &network->layers[2], x), RELU);
}

static size_t build_bilstm(struct network *network, size_t inputs) {
    size_t both = 2 * (size_t)UNITS;
    for (int depth = 0; depth < 2; depth++)
        for (int direction = 0; direction < 2; direction++)
            network->recurrent[depth][direction] = recurrent_new(
                &network->model, CELL_LSTM, "", "", depth ? both : inputs / GROUPS, UNITS);
    for (int direction = 0; direction < 2; direction++)
        quieten(network->recurrent[0][direction].input.weights);
    return GROUPS * both;
}

static Tensor *bilstm_features(Tape *tape, struct network *network, const Tensor *rows) {
    Tensor *groups[GROUPS];
    uint32_t sizes[GROUPS];
    for (size_t i = 0; i < GROUPS; i++) {
        groups[i] = nn_columns(tape, rows, i * rows->columns / GROUPS, rows->columns / GROUPS);
        sizes[i] = (uint32_t)rows->rows;
    }
    Tensor *x = nn_stack(tape, groups, GROUPS);
    for (int depth = 0; depth < 2; depth++) {
        Tensor *directions[2];
        for (int i = 0; i < 2; i++) {
            const struct recurrent *layer = &network->recurrent[depth][i];
            directions[i] = recurrent_apply(tape, layer, dense_apply(tape, &layer->input, x),
                                            (struct packing){sizes, GROUPS}, i);
        }
        x = nn_join(tape, directions, 2);
    }
    for (size_t i = 0; i < GROUPS; i++)
        groups[i] = nn_rows(tape, x, i * rows->rows, rows->rows);
    return nn_join(tape, groups, GROUPS);
}

struct learning {
    const struct architecture *architecture;
    const Evidence *evidence;
    struct network network;
    index_vec inputs; // a line for each
    size_t width;     // with padding
    index_vec runs;
    float **cells; // of each of `runs`, once it has been drawn
    const Tensor *made;
};

static Tensor *predict(Tape *tape, struct learning *learning, const Tensor *rows) {
    Tensor *features = learning->architecture->features(tape, &learning->network, rows);
    return dense_apply(tape, &learning->network.verdict, features);
}

// Samples are the real runs and then the made rows. Returns whether it failed.
static bool copy_sample(struct learning *learning, uint32_t sample, float *row) {
    size_t size = learning->inputs.count * sizeof *row;
    if (sample >= learning->runs.count) {
        memcpy(row, tensor_row(learning->made, sample % learning->made->rows), size);
        return true;
    }
    const struct run *run = &learning->evidence->spectrum->runs.items[learning->runs.items[sample]];
    if (!learning->cells[sample])
        run_cells(run, learning->inputs.items, learning->inputs.count,
                  learning->cells[sample] = g_malloc(size));
    memcpy(row, learning->cells[sample], size);
    return run->verdict == VERDICT_FAILED;
}

// Dropout at the input, at a rate of the row's own. Runs of a single line, from which the scores
// come, are then no stranger to the network than whole ones.
static void thin(float *row, size_t count, struct random *random) {
    float kept = powf(2.F / (float)(count + 2), random_share(random));
    for (size_t i = 0; i < count; i++)
        row[i] = row[i] != 0 && random_share(random) < kept ? row[i] : 0;
}

static bool train(struct learning *learning, struct progress *progress, GError **error) {
    const MadeRows *made = learning->evidence->made;
    g_autoptr(Tape) kept = tape_new(TAPE_PREDICT);
    if (made)
        learning->made = made->cells(made, kept, learning->inputs.items, learning->inputs.count);
    g_auto(Deck) deck = {.size = learning->runs.count + (made ? made->count : 0)};
    Model *model = &learning->network.model;
    g_autoptr(Tape) tape = tape_new(TAPE_LEARN);
    progress_begin(progress, "Training the ranker", learning->architecture->steps);
    while (model->steps < learning->architecture->steps) {
        if (!progress_advance(progress, 1, error))
            return false;
        tape_reset(tape, TAPE_LEARN);
        Tensor *rows = tape_filled(tape, BATCH, learning->width, 0);
        Tensor *failed = tape_tensor(tape, BATCH, 1);
        for (size_t i = 0; i < BATCH; i++) {
            failed->values[i] =
                copy_sample(learning, deck_draw(&deck, &model->random), tensor_row(rows, i));
            thin(tensor_row(rows, i), learning->inputs.count, &model->random);
        }
        tape_backward(tape, nn_binary_loss(tape, predict(tape, learning, rows), failed));
        model_step(model, (struct adam){.rate = learning->architecture->rate});
    }
    return true;
}

static double *score(struct learning *learning, const Classes *classes) {
    g_autofree double *by_class = g_new0(double, classes->lines.count + 1);
    g_autoptr(Tape) tape = tape_new(TAPE_PREDICT);
    for (size_t first = 0; first < learning->inputs.count; first += BATCH) {
        tape_reset(tape, TAPE_PREDICT);
        Tensor *rows =
            tape_filled(tape, MIN(BATCH, learning->inputs.count - first), learning->width, 0);
        for (size_t i = 0; i < rows->rows; i++)
            tensor_row(rows, i)[first + i] = 1;
        const Tensor *logits = predict(tape, learning, rows);
        for (size_t i = 0; i < rows->rows; i++)
            by_class[classes->of[learning->inputs.items[first + i]]] = chance_of(logits->values[i]);
    }
    size_t count = spectrum_line_count(learning->evidence->spectrum);
    double *scores = g_new(double, count + 1);
    for (size_t line = 0; line < count; line++)
        scores[line] = by_class[classes->of[line]];
    return scores;
}

static double *learn(const struct architecture *architecture, const Evidence *evidence,
                     struct progress *progress, GError **error) {
    g_auto(index_vec) runs = evidence_runs(evidence, VERDICT_UNKNOWN);
    g_auto(Classes) classes = {0};
    if (!classes_find(&classes, evidence->spectrum, &runs, progress, error))
        return NULL;
    g_auto(index_vec) inputs = most_suspicious(evidence, &classes.lines, architecture->most_inputs);
    struct learning learning = {.architecture = architecture,
                                .evidence = evidence,
                                .network.model.random = {evidence->setting.seed},
                                .inputs = inputs,
                                .width =
                                    (inputs.count / architecture->span + 1) * architecture->span,
                                .runs = runs,
                                .cells = g_new0(float *, runs.count + 1)};
    size_t features = architecture->build(&learning.network, learning.width);
    learning.network.verdict = dense_new(&learning.network.model, "verdict", features, 1);
    double *scores =
        inputs.count == 0 || train(&learning, progress, error) ? score(&learning, &classes) : NULL;
    for (size_t i = 0; i < runs.count; i++)
        g_free(learning.cells[i]);
    g_free(learning.cells);
    model_clear(&learning.network.model);
    return scores;
}

double *mlp_scores(const Evidence *evidence, struct progress *progress, GError **error) {
    static const struct architecture mlp = {1, 2048, 300, 0.003F, build_mlp, mlp_features};
    return learn(&mlp, evidence, progress, error);
}

double *cnn_scores(const Evidence *evidence, struct progress *progress, GError **error) {
    static const struct architecture cnn = {CNN_SPAN, 512, 200, 0.003F, build_cnn, cnn_features};
    return learn(&cnn, evidence, progress, error);
}

double *bilstm_scores(const Evidence *evidence, struct progress *progress, GError **error) {
    static const struct architecture bilstm = {GROUPS, 2048,         300,
                                               0.003F, build_bilstm, bilstm_features};
    return learn(&bilstm, evidence, progress, error);
}
