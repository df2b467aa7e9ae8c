#include "rank/metrics.h"

#include <math.h>

const unsigned TOP_SIZES[TOP_COUNT] = {1, 3, 5, 10};

struct outcome outcome_of(const Ranking *ranking, const index_vec *faulty_lines) {
    struct outcome outcome = {.elements = (uint32_t)ranking->count,
                              .above = (uint32_t)ranking->count};
    g_autofree uint64_t *seen = bitset_new(ranking->count);
    double ranks = 0;
    size_t faulty = 0;
    VEC_EACH(line, faulty_lines) {
        uint32_t position = ranking->positions[*line];
        if (position == NONE || bitset_has(seen, position))
            continue;
        bitset_add(seen, position);
        const struct entry *entry = &ranking->entries[position];
        ranks += (entry->rank_best + entry->rank_worst) / 2.0;
        faulty++;
        if (entry->rank_best - 1 < outcome.above) {
            outcome.above = entry->rank_best - 1;
            outcome.tied = entry->rank_worst - outcome.above;
            outcome.faulty_in_tie = 0;
        }
        outcome.faulty_in_tie += entry->rank_best - 1 == outcome.above;
    }
    outcome.rank = outcome.above + (outcome.tied + 1.0) / (outcome.faulty_in_tie + 1.0);
    outcome.average_rank = faulty ? ranks / (double)faulty : outcome.rank;
    return outcome;
}

double outcome_top(const struct outcome *outcome, unsigned top) {
    double all_innocent = 1;
    for (uint32_t drawn = 0;
         drawn < outcome->tied && outcome->above + drawn < top && all_innocent > 0; drawn++)
        all_innocent *=
            (double)(outcome->tied - outcome->faulty_in_tie - drawn) / (outcome->tied - drawn);
    return 1 - all_innocent;
}

double outcome_exam(const struct outcome *outcome) {
    return fmin(outcome->rank / MAX(outcome->elements, 1), 1);
}

static int compare_doubles(const void *left, const void *right) {
    return ORDER(*(const double *)left, *(const double *)right);
}

struct summary summarise(const struct outcome *outcomes, size_t count) {
    struct summary summary = {.bugs = count};
    if (count == 0)
        return summary;
    g_autofree double *ranks = g_new(double, count);
    double log_ranks = 0;
    for (size_t bug = 0; bug < count; bug++) {
        const struct outcome *outcome = &outcomes[bug];
        for (int i = 0; i < TOP_COUNT; i++)
            summary.top[i] += outcome_top(outcome, TOP_SIZES[i]);
        ranks[bug] = outcome->rank;
        log_ranks += log(outcome->rank);
        summary.mean_rank += outcome->rank / (double)count;
        summary.mean_average_rank += outcome->average_rank / (double)count;
        summary.exam += outcome_exam(outcome) / (double)count;
    }
    qsort(ranks, count, sizeof *ranks, compare_doubles);
    summary.median_rank = (ranks[(count - 1) / 2] + ranks[count / 2]) / 2;
    summary.geometric_mean_rank = exp(log_ranks / (double)count);
    return summary;
}
