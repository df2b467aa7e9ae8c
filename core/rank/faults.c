// The line with the best Ochiai score takes its failing runs, then the best for the rest, and so
// on.
#include "rank/faults.h"

#include "rank/formulas.h"

enum {
    MOST_FAULTS = 9
};

// Of a group's own score, which a line that all failures share must reach to explain them instead.
static const double GOOD_ENOUGH = 0.6;

void faults_clear(fault_vec *faults) {
    VEC_EACH(fault, faults)
        VEC_FREE(&fault->runs);
    VEC_FREE(faults);
}

static double score_of(const Evidence *evidence, uint32_t line, uint32_t covering, size_t failing) {
    return ochiai(&(struct counts){.ef = covering,
                                   .nf = (double)failing - covering,
                                   .ep = evidence->ep[line]},
                  0);
}

// Moves the runs that cover the best line from `left` to the fault, and takes them off `counts`.
static struct fault take_fault(const Evidence *evidence, index_vec *left, uint32_t *counts) {
    struct fault fault = {.line = NONE};
    double best = 0;
    VEC_EACH(line, evidence->setting.ranked)
        if (counts[*line] > 0 && score_of(evidence, *line, counts[*line], left->count) > best) {
            best = score_of(evidence, *line, counts[*line], left->count);
            fault.line = *line;
        }
    size_t kept = 0;
    g_auto(index_vec) members = {0};
    VEC_EACH(run, left) {
        const struct row *row = &evidence->spectrum->runs.items[*run].rows[LAYER_LINE];
        if (fault.line == NONE || !row_has(row, fault.line)) {
            left->items[kept++] = *run;
            continue;
        }
        VEC_PUSH(&fault.runs, *run);
        row_members(row, &members);
        VEC_EACH(line, &members)
            counts[*line]--;
    }
    left->count = kept;
    return fault;
}

fault_vec faults_find(const Evidence *evidence) {
    fault_vec faults = {0};
    if (evidence->failed < 2 || evidence->passed == 0)
        return faults;
    g_auto(index_vec) left = evidence_runs(evidence, VERDICT_FAILED);
    g_autofree uint32_t *counts =
        g_memdup2(evidence->ef, (spectrum_line_count(evidence->spectrum) + 1) * sizeof *counts);
    double separate = 0;
    while (left.count > 0 && faults.count < MOST_FAULTS) {
        struct fault fault = take_fault(evidence, &left, counts);
        if (fault.line == NONE)
            break;
        separate += score_of(evidence, fault.line, (uint32_t)fault.runs.count, fault.runs.count) *
                    (double)fault.runs.count / evidence->failed;
        VEC_PUSH(&faults, fault);
    }
    double shared = 0;
    VEC_EACH(line, evidence->setting.ranked)
        if (evidence->ef[*line] == evidence->failed)
            shared = MAX(shared, score_of(evidence, *line, evidence->failed, evidence->failed));
    if (faults.count < 2 || shared >= GOOD_ENOUGH * separate)
        faults_clear(&faults);
    return faults;
}
