// Clues from the spectrum, and from a line's place in its function.
#include "rank/clues.h"
#include "rank/ranking.h"

enum {
    NEAR_LINES = 4
};

// So that a clue that is a logarithm spans about as much as the others.
static const float LOG_UNIT = 4;

static float smallness(double count) {
    return -logf((float)count) / LOG_UNIT;
}

static void add_ranks(Clues *clues, const double *scores, enum clue clue) {
    g_autoptr(Ranking) ranking =
        ranking_new(clues->evidence->spectrum, scores, &clues->lines, LEVEL_LINE);
    for (const struct entry *entry = ranking->entries; entry < ranking->entries + ranking->count;
         entry++) {
        float *values = clues->values[clues->rows[entry->element]];
        values[clue] = smallness((entry->rank_best + entry->rank_worst) / 2.0);
        if (clue == CLUE_RANK)
            values[CLUE_SMALL_TIE] = smallness(entry->rank_worst - entry->rank_best + 1);
    }
}

static void add_scores(Clues *clues) {
    const Evidence *evidence = clues->evidence;
    g_autofree double *scores = usual_scores(evidence);
    add_ranks(clues, scores, CLUE_RANK);
    double highest = 0;
    VEC_EACH(line, &clues->lines)
        highest = MAX(highest, scores[*line]);
    VEC_EACH(line, &clues->lines) {
        float *values = clues->values[clues->rows[*line]];
        const struct element *place = spectrum_line(evidence->spectrum, *line);
        size_t branches = 0;
        place_order_range(&evidence->setting.program->branches, evidence->spectrum, LAYER_BRANCH,
                          place->file, place->line, &branches);
        // A branch's score is a float, which may be a hair above its line's equal one.
        double gain = (float)scores[*line] < clues->branches.scores[*line]
                          ? clues->branches.scores[*line] - scores[*line]
                          : 0;
        values[CLUE_SCORE] = (float)(scores[*line] / highest);
        values[CLUE_FAILING_SHARE] = (float)evidence->ef[*line] / (float)evidence->failed;
        values[CLUE_RARITY] = smallness(1.0 + evidence->ep[*line]);
        values[CLUE_BRANCH_GAIN] = (float)MIN(gain / highest, 1);
        values[CLUE_BRANCHES] = -smallness((double)MAX(branches, 1));
        scores[*line] = (float)(scores[*line] + gain);
    }
    add_ranks(clues, scores, CLUE_BRANCH_RANK);
}

static void mark_function_starts(Clues *clues) {
    const index_vec *all = clues->evidence->setting.ranked;
    for (size_t i = 0; i < all->count; i++)
        if (clues->rows[all->items[i]] != NONE)
            clues->values[clues->rows[all->items[i]]][CLUE_STARTS_FUNCTION] =
                (float)(i == 0 || !lines_share_function(clues->evidence->spectrum,
                                                        all->items[i - 1], all->items[i]));
}

static void add_function(Clues *clues, size_t first, size_t end) {
    float best = 0;
    for (size_t row = first; row < end; row++)
        best = MAX(best, clues->values[row][CLUE_SCORE]);
    for (size_t row = first; row < end; row++) {
        // A branch that leads to lines as suspicious as itself says nothing new.
        float near = 0;
        for (size_t other = row; other < MIN(row + NEAR_LINES, end); other++)
            near = MAX(near, clues->values[other][CLUE_SCORE]);
        float branch = clues->values[row][CLUE_SCORE] + clues->values[row][CLUE_BRANCH_GAIN];
        clues->values[row][CLUE_LONE_BRANCH] = (float)round_off(MAX(branch - near, 0));
        clues->values[row][CLUE_FUNCTION_SCORE] = best;
    }
}

void clues_from_coverage(Clues *clues) {
    add_scores(clues);
    mark_function_starts(clues);
    for (size_t first = 0, end = 0; first < clues->lines.count; first = end)
        add_function(clues, first, end = clues_function_end(clues, first));
}
