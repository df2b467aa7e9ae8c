#include "rank/metrics.h"
#include "rank/ranker.h"
#include "tests/unit/support.h"

#include <math.h>

// Figure 6 of Zhang et al., Journal of Software 35(5), 2024.
static const char *const PAPER_ROWS[] = {"1110001111011100-",
                                         "1111110000001100+",
                                         "1111110000001011+",
                                         "1110001111011011+",
                                         "1110001110111100+",
                                         "1110001110111011-",
                                         NULL};

static void gp02_reproduces_the_worked_example(void **state) {
    static const double before[] = {6,    6,    6,    4.24, 4.24, 4.24, 8.24, 8.24,
                                    8.24, 6.46, 6.46, 8.24, 6,    6.24, 6.24, 6.24};
    static const double made[2][16] = {
        {.97, .94, .97, 0, 0, 0, .98, .97, .95, .91, 0, .99, .96, .90, 0, 0},
        {.98, .97, .98, 0, 0, 0, 1, .99, .97, .93, 0, 1, .98, .92, 0, 0}};
    static const double after[] = {9.9,   9.82,  9.9,  4.24,  4.24, 4.24, 12.2, 12.16,
                                   12.08, 10.14, 6.46, 12.22, 9.88, 9.88, 6.24, 6.24};
    g_autoptr(Spectrum) spectrum = spectrum_of(PAPER_ROWS);
    g_autoptr(Evidence) evidence = evidence_new(spectrum, NULL, NULL);
    for (uint32_t line = 0; line < G_N_ELEMENTS(before); line++) {
        struct counts counts = evidence_counts(evidence, line);
        assert_near(gp02(&counts, 0), before[line], 0.005);
        counts.ef += made[0][line] + made[1][line];
        assert_near(gp02(&counts, 0), after[line], 0.005);
    }
}

static void every_formula_is_finite_on_every_small_count(void **state) {
    for (const struct ranker *ranker = RANKERS; ranker->name; ranker++)
        for (int bits = 0; ranker->formula && bits < 256; bits++) {
            struct counts counts = {
                .ef = bits & 3, .ep = bits >> 2 & 3, .nf = bits >> 4 & 3, .np = bits >> 6};
            counts.failed = counts.ef + counts.nf;
            counts.passed = counts.ep + counts.np;
            assert_true(isfinite(ranker->formula(&counts, 2)));
        }
}

static Ranking *rank_scores(const double *scores, size_t count) {
    g_autofree char *cells = g_strnfill(count, '1');
    g_autofree char *row = g_strconcat(cells, "-", NULL);
    g_autoptr(Spectrum) spectrum = spectrum_of((const char *[]){row, NULL});
    g_auto(index_vec) lines = all_lines(spectrum);
    return ranking_new(spectrum, scores, &lines, LEVEL_LINE);
}

static void ranks_count_the_scores_above_and_equal(void **state) {
    enum {
        COUNT = 600
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    int steps[COUNT];
    double scores[COUNT];
    for (int i = 0; i < COUNT; i++) {
        steps[i] = (int)pick(random, 300) - 100;
        scores[i] = steps[i] * (1 + 1e-12 * pick(random, 3));
    }
    g_autoptr(Ranking) ranking = rank_scores(scores, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t above = 0;
        uint32_t equal = 0;
        for (int other = 0; other < COUNT; other++) {
            above += steps[other] > steps[i];
            equal += steps[other] == steps[i];
        }
        assert_int_equal(ranking_entry_of(ranking, i)->element, i);
        assert_int_equal(ranking_entry_of(ranking, i)->rank_best, above + 1);
        assert_int_equal(ranking_entry_of(ranking, i)->rank_worst, above + equal);
    }
}

// Tries every placing of two faults in a tie of six that stands below two other lines.
static void measures_are_the_average_over_tie_orders(void **state) {
    g_autoptr(Ranking) ranking = rank_scores((double[]){9, 8, 5, 5, 5, 5, 5, 5, 1}, 9);
    struct outcome outcome =
        outcome_of(ranking, &(index_vec){.items = (uint32_t[]){8, 3, 6, 6}, .count = 4});
    double ranks = 0;
    double within[10] = {0};
    for (unsigned first = 3; first <= 8; first++)
        for (unsigned second = first + 1; second <= 8; second++) {
            ranks += first;
            for (unsigned top = first; top < 10; top++)
                within[top]++;
        }
    assert_near(outcome.rank, ranks / 15, 1e-12);
    assert_near(outcome.average_rank, (5.5 + 5.5 + 9) / 3, 1e-12);
    for (unsigned top = 1; top < 10; top++)
        assert_near(outcome_top(&outcome, top), within[top] / 15, 1e-12);
}

static void agreement_ignores_order_within_ties(void **state) {
    g_autoptr(Ranking) distinct = rank_scores((double[]){4, 3, 2, 1}, 4);
    g_autoptr(Ranking) reversed = rank_scores((double[]){1, 2, 3, 4}, 4);
    g_autoptr(Ranking) tied = rank_scores((double[]){1, 1, 1, 1}, 4);
    assert_near(ranking_agreement(distinct, reversed, 2), 0, 1e-12);
    assert_near(ranking_agreement(distinct, tied, 2), 0.5, 1e-12);
    assert_near(ranking_agreement(reversed, tied, 2), 0.5, 1e-12);
    assert_near(ranking_agreement(tied, tied, 2), 1, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gp02_reproduces_the_worked_example),
        cmocka_unit_test(every_formula_is_finite_on_every_small_count),
        cmocka_unit_test(ranks_count_the_scores_above_and_equal),
        cmocka_unit_test(measures_are_the_average_over_tie_orders),
        cmocka_unit_test(agreement_ignores_order_within_ties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
