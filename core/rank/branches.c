#include "rank/branches.h"

#include "rank/formulas.h"

BranchScores branch_scores_new(const Evidence *evidence) {
    const Spectrum *spectrum = evidence->spectrum;
    const element_vec *branches = &spectrum->elements[LAYER_BRANCH];
    BranchScores scores = {.ef = evidence_count_layer(evidence, LAYER_BRANCH, VERDICT_FAILED),
                           .ep = evidence_count_layer(evidence, LAYER_BRANCH, VERDICT_PASSED),
                           .best = indices_new(spectrum_line_count(spectrum)),
                           .scores = g_new0(float, spectrum_line_count(spectrum) + 1)};
    for (uint32_t branch = 0; branch < branches->count; branch++) {
        const struct element *place = &branches->items[branch];
        uint32_t line = scores.ef[branch] == 0
                            ? NONE
                            : place_order_find(evidence->setting.program->lines, spectrum,
                                               place->file, place->line);
        struct counts counts = {.ef = scores.ef[branch],
                                .ep = scores.ep[branch],
                                .nf = evidence->failed - scores.ef[branch]};
        if (line != NONE && (float)ochiai(&counts, 0) > scores.scores[line]) {
            scores.scores[line] = (float)ochiai(&counts, 0);
            scores.best[line] = branch;
        }
    }
    return scores;
}

void branch_scores_clear(BranchScores *scores) {
    g_free(scores->ef);
    g_free(scores->ep);
    g_free(scores->best);
    g_free(scores->scores);
}
