// GAN-Aug (Zhang et al., Journal of Software 35(5), 2024): a generator and a discriminator, trained
// against each other on the failing rows.
//
// The paper's generator has a free output for each line, so its noise passes for evidence, and it
// collapses onto one row. Ours turns noise into a share for each real failing row. Its last layer
// then gives a line the sigmoid of the share held by the rows that run it. It follows that:
//   - equal columns get equal cells, and a line that no failing test runs gets none;
//   - every row covers the minimum suspicious set, which all failing tests run;
//   - a row is near one real row, or keeps what several have in common;
//   - weights do not belong to lines, so a sample of lines is enough to train on.
// The noise is Gumbel's, and reaches the shares directly, while the hidden layer's say is
// bounded. So every real row leads about as often, and no mode can be lost.
#include "rank/gan.h"

#include "nn/layers.h"

#include <math.h>

enum {
    STEPS = 120,
    BATCH = 16,
    HIDDEN = 24,
    MOST_TRAINING_CLASSES = 96,
};

static const struct adam GENERATOR_RATE = {.rate = 0.02F, .momentum = 0.5F};
static const struct adam DISCRIMINATOR_RATE = {.rate = 0.002F, .momentum = 0.5F};
static const float SHARE_TO_COVER = 0.75F; // at which a cell is 0.5
static const float MOST_GAIN = 32, SHARPNESS_UNIT = 1.5F, MOST_CHANGE = 0.3F;

struct generator {
    Model model;
    struct dense hidden, shares;
    Tensor *sharpness, *gain; // the second as a logit of its share of MOST_GAIN
};

struct discriminator {
    Model model;
    struct dense layers[3];
};

static Tensor *draw_shares(Tape *tape, struct generator *generator, size_t rows) {
    Tensor *noise = tape_tensor(tape, rows, generator->hidden.weights->columns);
    for (size_t i = 0; i < tensor_size(noise); i++)
        noise->values[i] = -SHARPNESS_UNIT * logf(-logf(random_share(&generator->model.random)));
    Tensor *hidden = dense_apply(tape, &generator->hidden, nn_softmax(tape, noise));
    Tensor *change = dense_apply(tape, &generator->shares, nn_activate(tape, hidden, RELU));
    Tensor *bounded = nn_scale(tape, nn_activate(tape, change, TANH), MOST_CHANGE, 0);
    return nn_softmax(tape, nn_add(tape, nn_multiply(tape, noise, generator->sharpness), bounded));
}

static Tensor *cells_of(Tape *tape, const Tensor *shares, const Tensor *parents,
                        const Tensor *gain) {
    Tensor *margins = nn_scale(tape, nn_product(tape, shares, parents), 1, -SHARE_TO_COVER);
    Tensor *steepness = nn_scale(tape, nn_activate(tape, gain, SIGMOID), MOST_GAIN, 0);
    return nn_activate(tape, nn_multiply(tape, margins, steepness), SIGMOID);
}

// As in the authors' code, a cell of up to 0.5 is 0.
static Tensor *make_cells(const MadeRows *made, Tape *tape, const uint32_t *lines, size_t count) {
    Tensor *cells =
        cells_of(tape, tape_view(tape, made->distinct, made->parents.count, made->shares),
                 made_parent_cells(made, tape, lines, count), tape_filled(tape, 1, 1, made->gain));
#pragma omp simd
    for (size_t i = 0; i < tensor_size(cells); i++)
        cells->values[i] = cells->values[i] > 0.5F ? cells->values[i] : 0;
    return cells;
}

// The loss of calling the rows real (1) or made (0), as `labels` say.
static Tensor *judge(Tape *tape, const struct discriminator *discriminator, const Tensor *rows,
                     const Tensor *labels) {
    Tensor *x = dense_apply(tape, &discriminator->layers[0], rows);
    for (size_t i = 1; i < G_N_ELEMENTS(discriminator->layers); i++)
        x = dense_apply(tape, &discriminator->layers[i], nn_activate(tape, x, LEAKY_RELU));
    return nn_binary_loss(tape, x, labels);
}

static float train_discriminator(Tape *tape, struct discriminator *discriminator,
                                 const Tensor *parents, const Tensor *made) {
    tape_reset(tape, TAPE_LEARN);
    uint32_t chosen[BATCH];
    for (size_t i = 0; i < BATCH; i++)
        chosen[i] = random_below(&discriminator->model.random, parents->rows);
    Tensor *rows[] = {nn_gather(tape, parents, chosen, BATCH),
                      tape_view(tape, made->rows, made->columns, made->values)};
    Tensor *labels[] = {tape_filled(tape, BATCH, 1, 1), tape_filled(tape, BATCH, 1, 0)};
    model_freeze(&discriminator->model, false);
    Tensor *loss = judge(tape, discriminator, nn_stack(tape, rows, 2), nn_stack(tape, labels, 2));
    tape_backward(tape, loss);
    model_step(&discriminator->model, DISCRIMINATOR_RATE);
    model_freeze(&discriminator->model, true);
    return loss->values[0];
}

static bool train(MadeRows *made, struct generator *generator, const Tensor *parents,
                  struct progress *progress, GError **error) {
    struct discriminator discriminator = {.model.random = {~made->seed}};
    const size_t widths[] = {parents->columns, HIDDEN, HIDDEN, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(discriminator.layers); i++)
        discriminator.layers[i] =
            dense_new(&discriminator.model, "judge", widths[i], widths[i + 1]);
    g_autoptr(Tape) tape = tape_new(TAPE_LEARN);
    g_autoptr(Tape) other_tape = tape_new(TAPE_LEARN);
    progress_begin(progress, "Training the GAN", STEPS);
    while (made->losses.count < STEPS && progress_advance(progress, 1, error)) {
        tape_reset(tape, TAPE_LEARN);
        Tensor *rows =
            cells_of(tape, draw_shares(tape, generator, BATCH), parents, generator->gain);
        float judging = train_discriminator(other_tape, &discriminator, parents, rows);
        Tensor *loss = judge(tape, &discriminator, rows, tape_filled(tape, 1, 1, 1));
        tape_backward(tape, loss);
        model_step(&generator->model, GENERATOR_RATE);
        VEC_PUSH(&made->losses, (struct losses){loss->values[0], judging});
    }
    model_clear(&discriminator.model);
    return made->losses.count == STEPS;
}

bool gan_train(MadeRows *made, struct progress *progress, GError **error) {
    const index_vec *all = &made->classes.lines;
    uint32_t lines[MOST_TRAINING_CLASSES];
    size_t count = MIN(all->count, MOST_TRAINING_CLASSES);
    for (size_t i = 0; i < count; i++)
        lines[i] = all->items[i * all->count / count];

    struct generator generator = {.model.random = {made->seed}};
    generator.hidden = dense_new(&generator.model, "hidden", made->parents.count, HIDDEN);
    generator.shares.weights =
        model_add(&generator.model, made->parents.count, HIDDEN, 0, 0, "shares");
    generator.sharpness = model_add(&generator.model, 1, 1, 1, 0, "sharpness");
    generator.gain = model_add(&generator.model, 1, 1, 0, 0, "gain");
    g_autoptr(Tape) tape = tape_new(TAPE_PREDICT);
    bool ok = train(made, &generator, made_parent_cells(made, tape, lines, count), progress, error);
    const Tensor *shares = draw_shares(tape, &generator, made->distinct);
    made->shares = g_memdup2(shares->values, tensor_size(shares) * sizeof(float));
    made->gain = generator.gain->values[0];
    made->cells = make_cells;
    model_clear(&generator.model);
    return ok;
}
