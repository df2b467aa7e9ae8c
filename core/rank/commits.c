#include "rank/commits.h"

#include "rank/combined.h"
#include "rank/ranking.h"

static struct touched_file *find_file(Commits *commits, const struct origin *origin, uint32_t file,
                                      struct suspect_commit **found) {
    const char *id = origin ? origin->commit : NULL;
    size_t number = 0;
    while (number < commits->count && g_strcmp0(commits->items[number].id, id) != 0)
        number++;
    if (number == commits->count)
        VEC_PUSH(commits, (struct suspect_commit){.id = id});
    *found = &commits->items[number];
    VEC_EACH(touched, &(*found)->files)
        if (touched->file == file)
            return touched;
    VEC_PUSH(&(*found)->files, (struct touched_file){.file = file});
    return VEC_LAST(&(*found)->files);
}

static int compare_commits(const void *first, const void *second) {
    const struct suspect_commit *left = first;
    const struct suspect_commit *right = second;
    return left->score != right->score ? ORDER(right->score, left->score)
                                       : g_strcmp0(left->id, right->id);
}

static void give_ranks(Commits *commits) {
    double total = 0;
    VEC_SORT(commits, compare_commits);
    VEC_EACH(commit, commits) {
        total += commit->score;
        commit->rank_best = 1;
        VEC_EACH(other, commits) {
            commit->rank_best += other->score > commit->score;
            commit->rank_worst += other->score >= commit->score;
        }
    }
    VEC_EACH(commit, commits)
        commit->score /= total;
}

// Only combined's scores are likelihoods. For other rankers a line has 1 over its rank.
Commits *commits_new(const struct method *method, const Evidence *evidence,
                     struct progress *progress, GError **error) {
    g_autofree double *scores = method_score(method, evidence, progress, error);
    const Clues *clues = scores ? clues_of(evidence, true, progress, error) : NULL;
    if (!clues)
        return NULL;
    const struct history *history = evidence->setting.history;
    Commits *commits = g_new0(Commits, 1);
    g_autoptr(Repo) repo = history->root ? repo_open(history->root, NULL) : NULL;
    g_autoptr(Ranking) ranking = ranking_new(evidence->spectrum, scores, &clues->lines, LEVEL_LINE);
    for (const struct entry *entry = ranking->entries;
         repo && entry < ranking->entries + ranking->count; entry++) {
        const struct origin *origin = past_origin(clues->past, entry->element);
        const float *values = clues->values[clues->rows[entry->element]];
        if ((!origin && values[CLUE_UNCOMMITTED] < 1) || !progress_advance(progress, 0, NULL))
            continue;
        const struct element *place = spectrum_line(evidence->spectrum, entry->element);
        const char *path = spectrum_path(evidence->spectrum, place->file);
        struct suspect_commit *commit = NULL;
        struct touched_file *file = find_file(commits, origin, place->file, &commit);
        if (!file->path) {
            file->path = origin ? origin->path : path;
            file->note = repo_describe_origin(repo, history_tip(history), path, origin,
                                              evidence->setting.program->sources[place->file]);
        }
        VEC_PUSH(&file->lines, entry->element);
        VEC_PUSH(&file->numbers, origin ? origin->line : place->line);
        double share = method->ranker->scorer == combined_scores
                           ? entry->score
                           : 2.0 / (entry->rank_best + entry->rank_worst);
        commit->score += share * share;
    }
    give_ranks(commits);
    if (!progress_advance(progress, 0, error))
        g_clear_pointer(&commits, commits_free);
    return commits;
}

void commits_free(Commits *commits) {
    if (!commits)
        return;
    VEC_EACH(commit, commits) {
        VEC_EACH(file, &commit->files) {
            commit_note_clear(&file->note);
            VEC_FREE(&file->lines);
            VEC_FREE(&file->numbers);
        }
        VEC_FREE(&commit->files);
    }
    VEC_FREE(commits);
    g_free(commits);
}
