#include "rank/clues.h"

#include "rank/combined.h"
#include "rank/past.h"
#include "rank/slice.h"

#define CLUE_NAME(constant, name, kind) name,
#define CLUE_KIND(constant, name, kind) kind,
const char *const CLUE_NAMES[CLUE_COUNT] = {FOR_EACH_CLUE(CLUE_NAME)};
const char *const CLUE_KINDS[CLUE_COUNT] = {FOR_EACH_CLUE(CLUE_KIND)};

enum {
    NEARBY_LINES = 3
};

static const double RECENT_DAYS = 30;

size_t clues_function_end(const Clues *clues, size_t first) {
    size_t end = first + 1;
    while (end < clues->lines.count &&
           lines_share_function(clues->evidence->spectrum, clues->lines.items[first],
                                clues->lines.items[end]))
        end++;
    return end;
}

static float heat_of(const Clues *clues, uint32_t row) {
    return clues->values[row][CLUE_SCORE] + clues->values[row][CLUE_BRANCH_GAIN];
}

static void clues_from_graph(Clues *clues, const Graph *graph) {
    g_autofree uint32_t *distances = slice_distances(clues->evidence, graph);
    for (uint32_t row = 0; row < clues->lines.count; row++) {
        uint32_t node = graph->node_of[clues->lines.items[row]];
        float *values = clues->values[row];
        unsigned traits = graph->nodes.items[node].traits;
        values[CLUE_CONDITION] = (float)((traits & (TRAIT_CONDITION | TRAIT_LOOP)) != 0);
        values[CLUE_COMPARISON] = (float)((traits & TRAIT_COMPARISON) != 0);
        values[CLUE_CALL] = (float)((traits & TRAIT_CALL) != 0);
        values[CLUE_ASSIGNMENT] = (float)((traits & TRAIT_ASSIGNMENT) != 0);
        values[CLUE_EXIT] = (float)((traits & (TRAIT_RETURN | TRAIT_JUMP)) != 0);
        values[CLUE_HEADER] = (float)((traits & TRAIT_HEADER) != 0);
        values[CLUE_IN_SLICE] = (float)(distances[node] != NONE);
    }
    VEC_EACH(edge, &graph->edges) {
        uint32_t from = clues->rows[graph->nodes.items[edge->from].element];
        uint32_t to = clues->rows[graph->nodes.items[edge->to].element];
        if (from == NONE || to == NONE || edge->kind == EDGE_ORDER)
            continue;
        clues->values[to][CLUE_CAUSES] = MAX(clues->values[to][CLUE_CAUSES], heat_of(clues, from));
        clues->values[from][CLUE_EFFECTS] =
            MAX(clues->values[from][CLUE_EFFECTS], heat_of(clues, to));
    }
}

// A fault that is missing code is cured by changes beside it.
static void clues_from_probes(Clues *clues) {
    const Evidence *evidence = clues->evidence;
    VEC_EACH(finding, evidence->setting.findings) {
        uint32_t file = names_find(&evidence->spectrum->files, finding->path);
        for (int offset = -NEARBY_LINES; file != NONE && offset <= NEARBY_LINES; offset++) {
            uint32_t line = place_order_find(evidence->setting.program->lines, evidence->spectrum,
                                             file, finding->line + (uint32_t)offset);
            if (line == NONE || clues->rows[line] == NONE)
                continue;
            float *values = clues->values[clues->rows[line]];
            float strength = (float)finding_strength(finding);
            if (offset != 0) {
                values[CLUE_CURE_NEARBY] = MAX(values[CLUE_CURE_NEARBY], strength);
                continue;
            }
            clues->findings[clues->rows[line]] = finding;
            values[CLUE_CURE] = strength;
            values[CLUE_CLEAN_CURE] = (float)(strength >= 1);
            values[finding->cured ? CLUE_ANY_CURE : CLUE_NO_CURE] = 1;
        }
    }
    for (size_t first = 0, end = 0; first < clues->lines.count; first = end) {
        end = clues_function_end(clues, first);
        float best = 0;
        for (size_t row = first; row < end; row++)
            best = MAX(best, clues->values[row][CLUE_CURE]);
        for (size_t row = first; row < end; row++)
            clues->values[row][CLUE_FUNCTION_CURE] = best;
    }
}

// Age counts from the newest change among the suspects, so that it does not depend on today's date.
static void clues_from_blame(Clues *clues) {
    const Past *past = clues->past;
    for (size_t i = 0; i < past->lines.count; i++) {
        float *values = clues->values[clues->rows[past->lines.items[i]]];
        if (!*past->origins[i].commit)
            continue;
        size_t newer = 0;
        while (newer < past->times.count && past->times.items[newer] > past->origins[i].time)
            newer++;
        double days = (double)(past->times.items[0] - past->origins[i].time) / (24 * 60 * 60);
        values[CLUE_RECENT] = (float)(1 / (1 + days / RECENT_DAYS));
        values[CLUE_LAST_CHANGE] = 1 / sqrtf(1 + (float)newer);
    }
}

static void clues_free(void *data) {
    Clues *clues = data;
    VEC_FREE(&clues->lines);
    branch_scores_clear(&clues->branches);
    g_free(clues->rows);
    g_free(clues->values);
    g_free(clues->findings);
    g_free(clues);
}

static void *gather(void *context, struct progress *progress, GError **error) {
    const Evidence *evidence = context;
    const Graph *graph = evidence_graph(evidence, progress, error);
    if (!graph)
        return NULL;
    Clues *clues = g_new(Clues, 1);
    *clues = (Clues){evidence, .rows = indices_new(spectrum_line_count(evidence->spectrum)),
                     .branches = branch_scores_new(evidence)};
    VEC_EACH(line, evidence->setting.ranked)
        if (evidence->ef[*line] > 0) {
            clues->rows[*line] = (uint32_t)clues->lines.count;
            VEC_PUSH(&clues->lines, *line);
        }
    clues->values = g_malloc0_n(clues->lines.count + 1, sizeof *clues->values);
    clues->findings = g_new0(const struct finding *, clues->lines.count + 1);
    if (evidence->setting.history->has_coverage) {
        clues_from_coverage(clues);
        clues_from_graph(clues, graph);
    }
    clues_from_failures(clues);
    clues_from_changes(clues);
    clues_from_probes(clues);
    return clues;
}

static void *gather_with_blame(void *context, struct progress *progress, GError **error) {
    const Past *past = past_of(context, progress, error);
    Clues *clues = past ? gather(context, progress, error) : NULL;
    if (clues) {
        clues->past = past;
        clues_from_blame(clues);
    }
    return clues;
}

const Clues *clues_of(const Evidence *evidence, bool with_blame, struct progress *progress,
                      GError **error) {
    with_blame &= evidence->setting.history->root != NULL;
    return memo_get(&evidence->clues[with_blame], with_blame ? gather_with_blame : gather,
                    clues_free, evidence, progress, error);
}
