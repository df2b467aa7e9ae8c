#include "rank/ranker.h"
#include "tests/unit/support.h"

#include <math.h>

enum {
    MODES = 6,
    PASSING = 600
};

// Each failing row runs line 0 and a line of its own. The last line is run by passing rows only.
static Spectrum *spectrum_with_modes(void) {
    static const char *const failing[MODES] = {"11000000-", "10100000-", "10010000-",
                                               "10001000-", "10000100-", "10000010-"};
    const char *rows[MODES + PASSING + 1] = {0};
    for (size_t i = 0; i < MODES + PASSING; i++)
        rows[i] = i < MODES ? failing[i] : "10000001+";
    return spectrum_of(rows);
}

static void the_gan_reflects_every_failing_row(void **state) {
    g_autoptr(Spectrum) spectrum = spectrum_with_modes();
    for (uint32_t seed = 0; seed < 8; seed++) {
        g_autoptr(Evidence) real = evidence_new(spectrum, NULL, NULL);
        real->setting.seed = seed;
        g_autoptr(Evidence) balanced = augment(GAN_AUGMENTER, real, NULL, NULL);
        double fair = (PASSING - MODES) / (double)MODES;
        for (uint32_t line = 1; line <= MODES; line++)
            assert_in_range(evidence_counts(balanced, line).ef, fair / 4, fair * 2);
        assert_near(evidence_counts(balanced, 0).nf, 0, 0);
        assert_near(evidence_counts(balanced, 0).ef, PASSING, 0.05 * PASSING);
        assert_near(evidence_counts(balanced, MODES + 1).ef, 0, 0);
        assert_near(evidence_counts(balanced, MODES + 1).nf, PASSING, 0);
    }
}

// Untrained, the generator's cells are 0.982 at most, and the discriminator's loss is log 2.
static void both_networks_learn(void **state) {
    g_autoptr(Spectrum) spectrum = spectrum_with_modes();
    g_autoptr(Evidence) real = evidence_new(spectrum, NULL, NULL);
    g_autoptr(Evidence) balanced = augment(GAN_AUGMENTER, real, NULL, NULL);
    const MadeRows *made = balanced->made;
    assert_true(made->ef[made->classes.of[0]] / made->count > 0.985);
    double lowest = INFINITY;
    VEC_EACH(losses, &made->losses)
        lowest = fmin(lowest, losses->discriminator);
    assert_true(lowest < M_LN2 - 0.05);
}

static Spectrum *random_spectrum(GRand *random, uint32_t lines) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    uint32_t failing = 1 + pick(random, 5);
    for (uint32_t run = 0; run < 30; run++) {
        char *row = g_malloc0(2 * lines + 2);
        for (uint32_t line = 0; line < lines; line++)
            row[line] = row[lines + line] = pick(random, 3) ? '0' : '1';
        row[2 * (size_t)lines] = run < failing ? '-' : '+';
        g_ptr_array_add(rows, row);
    }
    g_ptr_array_add(rows, NULL);
    return spectrum_of((const char *const *)rows->pdata);
}

static void every_pair_balances_and_gives_equal_columns_equal_scores(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (const struct augmenter *augmenter = AUGMENTERS + 1; augmenter->name; augmenter++) {
        uint32_t lines = 1 + pick(random, 40);
        g_autoptr(Spectrum) spectrum = random_spectrum(random, lines);
        g_autoptr(Evidence) real = evidence_new(spectrum, NULL, NULL);
        g_autoptr(Evidence) balanced = augment(augmenter, real, NULL, NULL);
        assert_near(evidence_counts(balanced, 0).failed, evidence_counts(balanced, 0).passed, 0);
        for (const char *const *name = (const char *[]){"gp02", "mlp", "cnn", "bilstm", NULL};
             *name; name++) {
            struct method method;
            assert_true(method_parse(*name, &method, NULL));
            g_autofree double *scores = method_score(&method, balanced, NULL, NULL);
            for (uint32_t line = 0; line < lines; line++)
                assert_true(isfinite(scores[line]) && scores[line] == scores[lines + line]);
        }
    }
}

static void training_can_be_cancelled(void **state) {
    g_autoptr(Spectrum) spectrum = spectrum_with_modes();
    g_autoptr(Evidence) real = evidence_new(spectrum, NULL, NULL);
    g_autoptr(GError) error = NULL;
    assert_null(augment(GAN_AUGMENTER, real, &(struct progress){.cancelled = true}, &error));
    assert_true(error_is(error, ERROR_CANCELLED));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gan_reflects_every_failing_row),
        cmocka_unit_test(both_networks_learn),
        cmocka_unit_test(every_pair_balances_and_gives_equal_columns_equal_scores),
        cmocka_unit_test(training_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
