#include "rank/past.h"

#include "base/parallel.h"
#include "rank/combined.h"
#include "rank/ranking.h"
#include "repo/line_map.h"

enum {
    MOST_BLAMED_LINES = 200,
    MOST_BLAMED_FILES = 10
};

// False when git has no say: the file is ignored, as one that a build made is.
static bool compare_with(Repo *repo, const char *commit, const Evidence *evidence, uint32_t file,
                         line_map *map) {
    const char *path = spectrum_path(evidence->spectrum, file);
    const Document *text = evidence->setting.program->sources[file];
    g_autoptr(Document) old = text ? repo_read_committed(repo, commit, path) : NULL;
    if (text && !old && repo_would_track(repo, path))
        old = document_new("", 0);
    *map = old ? line_map_ignoring_space(old, text) : (line_map){0};
    return old != NULL;
}

// Where lines were deleted, those on either side stand for them, at half the weight.
static float change_at(const line_map *map, uint32_t line) {
    bool changed = false;
    uint32_t old = line_map_follow(map, VERSION_NEW, line, &changed);
    bool before = false;
    bool after = false;
    uint32_t previous = line_map_follow(map, VERSION_NEW, line - 1, &before);
    uint32_t next = line_map_follow(map, VERSION_NEW, line + 1, &after);
    return changed ? 1 : (!before && previous + 1 != old) || (!after && next != old + 1) ? 0.5F : 0;
}

void clues_from_changes(Clues *clues) {
    const Evidence *evidence = clues->evidence;
    const struct history *history = evidence->setting.history;
    g_autoptr(Repo) repo = history->root ? repo_open(history->root, NULL) : NULL;
    line_map maps[2] = {0};
    for (size_t row = 0; repo && row < clues->lines.count; row++) {
        const struct element *place = spectrum_line(evidence->spectrum, clues->lines.items[row]);
        bool is_new_file =
            row == 0 ||
            spectrum_line(evidence->spectrum, clues->lines.items[row - 1])->file != place->file;
        for (int i = 0; i < (history->since ? 2 : 1); i++) {
            if (is_new_file) {
                VEC_FREE(&maps[i]);
                compare_with(repo, i ? history->since : history_tip(history), evidence, place->file,
                             &maps[i]);
            }
            clues->values[row][i ? CLUE_SINCE_GOOD : CLUE_UNCOMMITTED] =
                change_at(&maps[i], place->line);
        }
    }
    VEC_FREE(&maps[0]);
    VEC_FREE(&maps[1]);
}

struct blaming {
    const Evidence *evidence;
    Past *past;
    index_vec files;
    struct progress *progress;
};

static void blame_file(size_t index, void *context) {
    const struct blaming *blaming = context;
    const Evidence *evidence = blaming->evidence;
    const char *tip = history_tip(evidence->setting.history);
    uint32_t file = blaming->files.items[index];
    g_autoptr(Repo) repo = repo_open(evidence->setting.history->root, NULL);
    line_map map;
    bool is_tracked = compare_with(repo, tip, evidence, file, &map);
    g_auto(index_vec) positions = {0};
    g_auto(index_vec) committed = {0};
    for (uint32_t i = 0; is_tracked && i < blaming->past->lines.count; i++) {
        const struct element *place =
            spectrum_line(evidence->spectrum, blaming->past->lines.items[i]);
        bool changed = false;
        uint32_t line = line_map_follow(&map, VERSION_NEW, place->line, &changed);
        if (place->file == file && !changed) {
            VEC_PUSH(&positions, i);
            VEC_PUSH(&committed, line);
        }
    }
    VEC_FREE(&map);
    g_autofree struct origin *origins = g_new0(struct origin, committed.count + 1);
    if (committed.count > 0 && repo_trace_lines(repo, tip, spectrum_path(evidence->spectrum, file),
                                                &committed, origins, blaming->progress))
        for (size_t i = 0; i < positions.count; i++)
            blaming->past->origins[positions.items[i]] = origins[i];
    progress_advance(blaming->progress, 1, NULL);
}

static void past_free(void *data) {
    Past *past = data;
    VEC_FREE(&past->lines);
    VEC_FREE(&past->times);
    g_free(past->origins);
    g_free(past);
}

static int compare_times(const void *left, const void *right) {
    return ORDER(*(const int64_t *)right, *(const int64_t *)left);
}

static void list_times(Past *past) {
    for (size_t i = 0; i < past->lines.count; i++)
        if (*past->origins[i].commit)
            VEC_PUSH(&past->times, past->origins[i].time);
    VEC_SORT(&past->times, compare_times);
    size_t kept = 0;
    VEC_EACH(time, &past->times)
        if (kept == 0 || past->times.items[kept - 1] != *time)
            past->times.items[kept++] = *time;
    past->times.count = kept;
}

// Lines are chosen by coverage and changes alone, so that new weights or probes need no new blame.
// A tie is taken whole or not at all.
static void *blame_suspects(void *context, struct progress *progress, GError **error) {
    const Evidence *evidence = context;
    const Clues *clues = clues_of(evidence, false, progress, error);
    if (!clues)
        return NULL;
    g_autofree double *scores = g_new0(double, spectrum_line_count(evidence->spectrum) + 1);
    for (size_t row = 0; row < clues->lines.count; row++)
        scores[clues->lines.items[row]] = 1 + clues->values[row][CLUE_SCORE] +
                                          clues->values[row][CLUE_BRANCH_GAIN] +
                                          clues->values[row][CLUE_SINCE_GOOD];
    g_autoptr(Ranking) ranking = ranking_new(evidence->spectrum, scores, &clues->lines, LEVEL_LINE);
    struct blaming blaming = {evidence, g_new0(Past, 1), .progress = progress};
    for (const struct entry *entry = ranking->entries;
         entry < ranking->entries + ranking->count && entry->rank_best <= MOST_BLAMED_LINES &&
         entry->rank_worst <= 5 * MOST_BLAMED_LINES;
         entry++) {
        uint32_t file = spectrum_line(evidence->spectrum, entry->element)->file;
        if (blaming.files.count < MOST_BLAMED_FILES && !indices_have(&blaming.files, file))
            VEC_PUSH(&blaming.files, file);
        VEC_PUSH(&blaming.past->lines, entry->element);
    }
    blaming.past->origins = g_new0(struct origin, blaming.past->lines.count + 1);
    progress_begin(progress, "Reading the history", blaming.files.count);
    parallel_for(evidence->setting.history->root ? blaming.files.count : 0, blame_file, &blaming);
    VEC_FREE(&blaming.files);
    list_times(blaming.past);
    if (!progress_advance(progress, 0, error))
        g_clear_pointer(&blaming.past, past_free);
    return blaming.past;
}

const Past *past_of(const Evidence *evidence, struct progress *progress, GError **error) {
    return memo_get(&evidence->past, blame_suspects, past_free, evidence, progress, error);
}

const struct origin *past_origin(const Past *past, uint32_t line) {
    for (size_t i = 0; past && i < past->lines.count; i++)
        if (past->lines.items[i] == line && *past->origins[i].commit)
            return &past->origins[i];
    return NULL;
}
