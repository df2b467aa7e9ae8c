#include "rank/combined.h"

#include "base/embed.h"
#include "base/json.h"
#include "base/text.h"
#include "rank/past.h"

EMBED_FILE(weights_text, "core/rank/weights.json");

// A clue is worth a sentence when it makes a line this much likelier, as a logarithm.
static const float WORTH_SAYING = 0.4F;

const float *combined_weights(void) {
    static float weights[CLUE_COUNT];
    static size_t is_read;
    if (g_once_init_enter(&is_read)) {
        g_autoptr(cJSON) table = cJSON_Parse(weights_text);
        for (size_t clue = 0; clue < CLUE_COUNT; clue++)
            weights[clue] = (float)json_number_or(table, CLUE_NAMES[clue], 0);
        g_once_init_leave(&is_read, 1);
    }
    return weights;
}

static double *weigh(const Clues *clues) {
    if (!clues)
        return NULL;
    const float *weights = combined_weights();
    double *scores = g_new0(double, spectrum_line_count(clues->evidence->spectrum) + 1);
    double highest = 0;
    for (size_t row = 0; row < clues->lines.count; row++) {
        double sum = 0;
        for (size_t clue = 0; clue < CLUE_COUNT; clue++)
            sum += (double)weights[clue] * clues->values[row][clue];
        scores[clues->lines.items[row]] = exp(sum);
        highest = MAX(highest, exp(sum));
    }
    VEC_EACH(line, &clues->lines)
        scores[*line] /= highest;
    return scores;
}

double *combined_scores(const Evidence *evidence, struct progress *progress, GError **error) {
    const struct ranker *own = evidence->setting.own_ranker;
    return own ? own->scorer(evidence, progress, error)
               : weigh(clues_of(evidence, true, progress, error));
}

double *quick_combined_scores(const Evidence *evidence, struct progress *progress, GError **error) {
    return weigh(clues_of(evidence, false, progress, error));
}

static float worth(const float *values, enum clue clue) {
    return combined_weights()[clue] * values[clue];
}

static void add_history(const Clues *clues, uint32_t line, const float *values,
                        GPtrArray *reasons) {
    const struct origin *origin = past_origin(clues->past, line);
    if (values[CLUE_SINCE_GOOD] > 0)
        warn(reasons, "%s since %.*s, when the tests passed.",
             values[CLUE_SINCE_GOOD] < 1 ? "Code beside it was deleted" : "Changed", REPO_SHORT_ID,
             clues->evidence->setting.history->since);
    else if (values[CLUE_UNCOMMITTED] > 0 && values[CLUE_UNCOMMITTED] < 1)
        warn(reasons, "Code beside it was deleted, and that is not yet committed.");
    else if (origin && clues->past->times.count > 1 && values[CLUE_LAST_CHANGE] > 0.5F)
        warn(reasons, "Changed in %.*s, %s the newest change%s among the suspects.", REPO_SHORT_ID,
             origin->commit, values[CLUE_LAST_CHANGE] < 1 ? "one of" : "which is",
             values[CLUE_LAST_CHANGE] < 1 ? "s" : "");
}

static void add_reasons(const Clues *clues, uint32_t line, GPtrArray *reasons) {
    static const struct {
        enum clue clue;
        const char *sentence;
    } PLAIN[] = {
        {CLUE_NAMED_FUNCTION, "A failing test is named like its function."},
        {CLUE_NAMED_FILE, "A failing test is named like its file."},
        {CLUE_CURE_NEARBY, "A change beside it makes a failing test pass."},
        {CLUE_EFFECTS, "It affects a suspicious line."},
        {CLUE_CAUSES, "A suspicious line affects it."},
    };
    uint32_t row = clues->rows[line];
    if (row == NONE)
        return;
    const float *values = clues->values[row];
    uint32_t branch = clues->branches.best[line];
    if (clues->findings[row])
        g_ptr_array_add(reasons, finding_describe(clues->findings[row]));
    add_history(clues, line, values, reasons);
    if (values[CLUE_ON_STACK] > 0)
        warn(reasons, values[CLUE_ON_STACK] < 1 ? "A failure's stack trace passes through it."
                                                : "A failure's stack trace ends here.");
    else if (worth(values, CLUE_STACK_FUNCTION) > WORTH_SAYING)
        warn(reasons, "Its function is on a failure's stack trace.");
    if (values[CLUE_BRANCH_GAIN] > 0.1F)
        warn(reasons, "One of its branches is taken by %u failing test%s and only %u passing.",
             clues->branches.ef[branch], plural(clues->branches.ef[branch]),
             clues->branches.ep[branch]);
    for (size_t i = 0; i < G_N_ELEMENTS(PLAIN); i++)
        if (values[PLAIN[i].clue] > 0.6F && worth(values, PLAIN[i].clue) > WORTH_SAYING)
            warn(reasons, "%s", PLAIN[i].sentence);
    if (values[CLUE_EFFECTS] > 0 && worth(values, CLUE_IN_SLICE) > WORTH_SAYING)
        warn(reasons, "Its effects reach the failure.");
}

void combined_reasons(const Evidence *evidence, uint32_t line, GPtrArray *reasons) {
    if (evidence->setting.own_ranker)
        evidence->setting.own_ranker->add_reasons(evidence, line, reasons);
    else
        add_reasons(clues_of(evidence, true, NULL, NULL), line, reasons);
}

void quick_combined_reasons(const Evidence *evidence, uint32_t line, GPtrArray *reasons) {
    add_reasons(clues_of(evidence, false, NULL, NULL), line, reasons);
}
