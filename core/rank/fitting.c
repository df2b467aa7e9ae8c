// The loss is minus the logarithm of the softmax's share for all of a bug's faulty lines together.
#include "rank/fitting.h"

#include "base/text.h"
#include "nn/model.h"
#include "nn/ops.h"
#include "rank/combined.h"

enum {
    STEPS = 100
};

static const struct adam RATE = {.rate = 0.15F};
static const float SHRINKAGE = 1; // the cost of a weight's square, against the bugs' summed loss

struct example example_new(const Evidence *evidence, const index_vec *faulty_lines) {
    const Clues *clues = clues_of(evidence, true, NULL, NULL);
    struct example example = {
        g_memdup2(clues->values, (clues->lines.count + 1) * sizeof *clues->values),
        (uint32_t)clues->lines.count,
        (uint32_t)evidence->setting.ranked->count,
        {0}};
    VEC_EACH(line, faulty_lines)
        if (clues->rows[*line] != NONE && !indices_have(&example.faulty, clues->rows[*line]))
            VEC_PUSH(&example.faulty, clues->rows[*line]);
    return example;
}

void example_clear(struct example *example) {
    g_free(example->values);
    VEC_FREE(&example->faulty);
}

static Tensor *loss_of(Tape *tape, const struct example *example, const Tensor *weights) {
    static const uint32_t first = 0;
    Tensor *sums = nn_linear(tape, tape_view(tape, example->count, CLUE_COUNT, *example->values),
                             weights, NULL);
    Tensor *faulty = nn_gather(tape, sums, example->faulty.items, example->faulty.count);
    Tensor *among_all =
        nn_class_loss(tape, nn_reshape(tape, sums, 1, sums->rows), example->faulty.items);
    Tensor *among_faulty = nn_class_loss(tape, nn_reshape(tape, faulty, 1, faulty->rows), &first);
    return nn_add(tape, among_all, nn_scale(tape, among_faulty, -1, 0));
}

void fit_weights(const struct example *const *examples, size_t count, const char *without,
                 float weights[CLUE_COUNT]) {
    g_auto(Model) model = {0};
    Tensor *fitted = model_add(&model, 1, CLUE_COUNT, 0, 0, "weights");
    g_autoptr(Tape) tape = tape_new(TAPE_LEARN);
    bool is_seen[CLUE_COUNT] = {0};
    while (model.steps < STEPS) {
        for (size_t i = 0; i < count; i++) {
            tape_reset(tape, TAPE_LEARN);
            if (examples[i]->faulty.count > 0)
                tape_backward(tape, loss_of(tape, examples[i], fitted));
        }
        for (size_t clue = 0; clue < CLUE_COUNT; clue++) {
            is_seen[clue] |= fitted->gradients[clue] != 0;
            fitted->gradients[clue] += 2 * SHRINKAGE * fitted->values[clue];
            if (text_is_one_of(CLUE_KINDS[clue], without))
                fitted->gradients[clue] = 0;
        }
        model_step(&model, (struct adam){.rate = RATE.rate * (1 - (float)model.steps / STEPS)});
    }
    for (size_t clue = 0; clue < CLUE_COUNT; clue++)
        weights[clue] = is_seen[clue] ? fitted->values[clue] : combined_weights()[clue];
}

struct outcome example_outcome(const struct example *example, const float weights[CLUE_COUNT]) {
    g_autofree double *scores = g_new0(double, example->ranked + 1);
    g_auto(index_vec) lines = {0};
    for (uint32_t row = 0; row < example->ranked; row++) {
        double sum = 0;
        for (size_t clue = 0; row < example->count && clue < CLUE_COUNT; clue++)
            sum += (double)weights[clue] * example->values[row][clue];
        scores[row] = row < example->count ? exp(sum) : 0;
        VEC_PUSH(&lines, row);
    }
    Spectrum rows = {.elements[LAYER_LINE].count = example->ranked};
    g_autoptr(Ranking) ranking = ranking_new(&rows, scores, &lines, LEVEL_LINE);
    return outcome_of(ranking, &example->faulty);
}
