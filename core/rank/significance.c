#include "rank/significance.h"

#include <math.h>

// SciPy's limits for an exact test, with and without ties or zeros among the differences.
enum {
    MOST_EXACT_WITH_TIES = 13,
    MOST_EXACT = 50,
    MOST_DOUBLED_SUM = MOST_EXACT * (MOST_EXACT + 1)
};

static const double SIGNIFICANCE = 0.05;

static int compare_sizes(const void *left, const void *right) {
    return ORDER(fabs(*(const double *)left), fabs(*(const double *)right));
}

// The chance that random signs give a sum of at most `sum`. Ranks are doubled to make them whole.
static double exact_tail(const uint32_t *doubled_ranks, size_t count, size_t sum) {
    double ways[MOST_DOUBLED_SUM + 1] = {1};
    for (size_t i = 0; i < count; i++)
        for (size_t total = MOST_DOUBLED_SUM; total >= doubled_ranks[i]; total--)
            ways[total] += ways[total - doubled_ranks[i]];
    double tail = 0;
    for (size_t total = 0; total <= sum; total++)
        tail += ways[total];
    return ldexp(tail, -(int)count);
}

// `gains` has the differences that are not zero, out of `pairs`.
static double signed_rank_test(double *gains, size_t count, size_t pairs, bool *mostly_gains) {
    qsort(gains, count, sizeof *gains, compare_sizes);
    g_autofree uint32_t *doubled = g_new0(uint32_t, count + 1);
    size_t sums[2] = {0};
    double squares = 0;
    bool has_ties = count < pairs;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && fabs(gains[end]) == fabs(gains[first]))
            end++;
        has_ties |= end - first > 1;
        for (size_t i = first; i < end; i++) {
            doubled[i] = (uint32_t)(first + 1 + end);
            sums[gains[i] > 0] += doubled[i];
            squares += (double)doubled[i] * doubled[i];
        }
    }
    *mostly_gains = sums[1] > sums[0];
    if (count == 0 || pairs <= (has_ties ? MOST_EXACT_WITH_TIES : MOST_EXACT))
        return fmin(1, 2 * exact_tail(doubled, count, MIN(sums[0], sums[1])));
    return erfc(fabs((double)sums[1] - (double)sums[0]) / sqrt(2 * squares));
}

struct comparison compare_outcomes(const struct outcome *outcomes, const struct outcome *baseline,
                                   size_t count) {
    struct comparison comparison = {0};
    g_autofree double *gains = g_new0(double, count + 1);
    for (size_t bug = 0; bug < count; bug++) {
        double gain = baseline[bug].rank - outcomes[bug].rank;
        gains[comparison.better + comparison.worse] = gain;
        comparison.better += gain > 0;
        comparison.worse += gain < 0;
        for (size_t other = 0; other < count; other++)
            comparison.a += (1 + ORDER(baseline[other].rank, outcomes[bug].rank)) / 2.0;
    }
    comparison.a /= (double)count * (double)count;
    comparison.rimp = summarise(outcomes, count).mean_rank / summarise(baseline, count).mean_rank;
    bool mostly_gains = false;
    comparison.p_value =
        signed_rank_test(gains, comparison.better + comparison.worse, count, &mostly_gains);
    comparison.verdict = comparison.p_value >= SIGNIFICANCE ? "similar"
                         : mostly_gains                     ? "better"
                                                            : "worse";
    return comparison;
}
