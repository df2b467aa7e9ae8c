#include "rank/augmenter.h"

#include "base/random.h"
#include "base/text.h"
#include "nn/ops.h"
#include "rank/gan.h"

// Has `cells` make the rows or, without that, the GAN.
static Evidence *add_rows(const Evidence *real, row_maker *cells, struct progress *progress,
                          GError **error) {
    g_autoptr(MadeRows) made = g_new(MadeRows, 1);
    *made = (MadeRows){.spectrum = real->spectrum,
                       .count = real->passed - real->failed,
                       .distinct = MIN(real->passed - real->failed, MOST_DISTINCT_ROWS),
                       .seed = real->setting.seed,
                       .cells = cells};
    g_auto(index_vec) failing = evidence_runs(real, VERDICT_FAILED);
    made->parents = evidence_sample(real, VERDICT_FAILED, MOST_PARENTS);
    if (!classes_find(&made->classes, real->spectrum, &failing, progress, error) ||
        (!cells && !gan_train(made, progress, error)) || !made_count(made, progress, error))
        return NULL;
    Evidence *balanced = evidence_without(real, NULL, 0);
    balanced->made = g_steal_pointer(&made);
    return balanced;
}

static Tensor *copy_parents(const MadeRows *made, Tape *tape, const uint32_t *lines, size_t count) {
    uint32_t *parents = tape_alloc(tape, made->distinct * sizeof *parents);
    for (uint32_t row = 0; row < made->distinct; row++)
        parents[row] = (uint32_t)((row + made->seed) % made->parents.count);
    return nn_gather(tape, made_parent_cells(made, tape, lines, count), parents, made->distinct);
}

static Tensor *toss_coins(const MadeRows *made, Tape *tape, const uint32_t *lines, size_t count) {
    const Tensor *parents = made_parent_cells(made, tape, lines, count);
    Tensor *cells = tape_tensor(tape, made->distinct, count);
    for (size_t i = 0; i < count; i++) {
        bool is_shared = true;
        for (size_t parent = 0; parent < parents->rows; parent++)
            is_shared &= tensor_row(parents, parent)[i] != 0;
        struct random random = {made->seed << 32 | made->classes.of[lines[i]]};
        for (size_t row = 0; row < cells->rows; row++)
            tensor_row(cells, row)[i] = (float)((random_bits(&random) & 1) | is_shared);
    }
    return cells;
}

static Evidence *generate(const Evidence *real, struct progress *progress, GError **error) {
    return add_rows(real, NULL, progress, error);
}

static Evidence *resample(const Evidence *real, struct progress *progress, GError **error) {
    return add_rows(real, copy_parents, progress, error);
}

static Evidence *randomise(const Evidence *real, struct progress *progress, GError **error) {
    return add_rows(real, toss_coins, progress, error);
}

static Evidence *undersample(const Evidence *real, struct progress *progress, GError **error) {
    g_auto(index_vec) passing = evidence_runs(real, VERDICT_PASSED);
    random_shuffle(&(struct random){real->setting.seed}, passing.items, passing.count);
    return evidence_without(real, passing.items, real->passed - real->failed);
}

const struct augmenter AUGMENTERS[] = {
    {"none", "the tests as they are", NULL},
    {"gan", "add failing rows from a GAN, trained on the real ones", generate},
    {"resample", "add copies of the failing rows", resample},
    {"undersample", "drop passing rows at random", undersample},
    {"random", "add rows with what all failing ones share, and the rest at random", randomise},
    {0},
};

const struct augmenter *augmenter_named(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct augmenter *augmenter = AUGMENTERS; augmenter->name; augmenter++) {
        if (g_ascii_strcasecmp(name, augmenter->name) == 0)
            return augmenter;
        g_ptr_array_add(names, (char *)augmenter->name);
    }
    g_autofree char *known = text_list(names, names->len);
    fail_as(error, ERROR_USAGE, "there is no augmenter \"%s\"; there are %s", name, known);
    return NULL;
}

const char *augmenter_obstacle(const Evidence *real) {
    if (real->failed == 0 || spectrum_line_count(real->spectrum) == 0)
        return "There is nothing to balance: no failing test has coverage.";
    if (real->passed == 0)
        return "There is nothing to balance: no test passes.";
    return real->failed >= real->passed
               ? "There is nothing to balance: at least as many tests fail as pass."
               : NULL;
}

Evidence *augment(const struct augmenter *augmenter, Evidence *real, struct progress *progress,
                  GError **error) {
    return !augmenter->balance || augmenter_obstacle(real)
               ? evidence_ref(real)
               : augmenter->balance(real, progress, error);
}

char *augmentation_describe(const Evidence *real, const Evidence *augmented) {
    uint32_t rows = augmented->made ? augmented->made->count : real->passed - augmented->passed;
    if (rows == 0)
        return g_strdup("Nothing to balance.");
    return g_strdup_printf(augmented->made ? "Added %u failing row%s."
                                           : "Dropped %u passing row%s.",
                           rows, plural(rows));
}
