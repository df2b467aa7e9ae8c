#include "analysis/evaluate.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/stream.h"
#include "base/text.h"

struct measuring {
    struct evaluation *evaluation;
    struct progress *progress;
};

static bool add_corpus(struct evaluation *evaluation, const char *corpus, GError **error) {
    g_autoptr(GDir) listing = g_dir_open(corpus, 0, NULL);
    g_autoptr(GPtrArray) folders = strings_new();
    unsigned real = 0;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *folder = g_build_filename(corpus, name, NULL);
        if (!folder_has(folder, "faults.txt"))
            continue;
        real += folder_has(folder, "origin.txt");
        g_ptr_array_add(folders, g_steal_pointer(&folder));
    }
    if (folders->len == 0)
        return fail(
            error,
            "%s: is not a corpus. That is a folder of bugs, each a folder with a faults.txt.",
            corpus);
    strings_sort(folders);
    g_autofree char *full = g_canonicalize_filename(corpus, NULL);
    const char *name =
        names_find(&evaluation->groups, path_base(full)) == NONE ? path_base(full) : corpus;
    for (unsigned i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        const char *kind = folder_has(folder, "origin.txt") ? " (real)" : " (seeded)";
        g_autofree char *group =
            g_strconcat(name, real > 0 && real < folders->len ? kind : "", NULL);
        VEC_PUSH(&evaluation->bugs,
                 (struct bug){.folder = g_strdup(folder),
                              .name = g_path_get_basename(folder),
                              .group = names_add(&evaluation->groups, group),
                              .warnings = strings_new(),
                              .outcomes = g_new0(struct outcome, evaluation->method_count)});
    }
    return true;
}

// Each line is "path:LINE", perhaps with a remark after it.
static bool read_faults(const Analysis *analysis, const char *folder, index_vec *faults,
                        GError **error) {
    g_autofree char *path = g_build_filename(folder, "faults.txt", NULL);
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    for (char *text; stream && (text = stream_line(stream, NULL));) {
        if (!*g_strstrip(text))
            continue;
        uint32_t line = NONE;
        if (!analysis_parse_place(analysis, text, &line))
            return stream_fail(stream, error,
                               "\"%.80s\" does not name a faulty line. Write it as path:LINE.",
                               text);
        if (line != NONE)
            VEC_PUSH(faults, line);
    }
    return stream && stream_check(stream, error);
}

// A commit that is not among the suspects is never found.
static double rank_of_origin(Analysis *analysis, const struct method *method, const char *folder) {
    g_autofree char *path = g_build_filename(folder, "origin.txt", NULL);
    g_autofree char *text = NULL;
    const char *known = analysis_root(analysis) && g_file_get_contents(path, &text, NULL, NULL)
                            ? strstr(text, "last-changed:")
                            : NULL;
    if (!known)
        return 0;
    VEC_EACH(commit, analysis_commits(analysis, method, NULL))
        if (commit->id && g_str_has_prefix(text_skip_space(strchr(known, ':') + 1), commit->id))
            return (commit->rank_best + commit->rank_worst) / 2.0;
    return INFINITY;
}

static void measure_subgraph(Analysis *analysis, const index_vec *faults, struct bug *bug) {
    const Explanation *explanation = analysis_explanation(analysis, NO_AUGMENTER, NONE, NULL);
    size_t size = MIN(USUAL_SUBGRAPH, explanation->nodes.count);
    for (size_t i = 0; i < size; i++)
        bug->subgraph_has_fault |= indices_have(
            faults, explanation->graph->nodes.items[explanation->nodes.items[i]].element);
    bug->subgraph_is_faithful = explanation->without[size] < explanation->without_random;
}

static void measure_bug(size_t index, void *context) {
    const struct measuring *measuring = context;
    const struct evaluation *evaluation = measuring->evaluation;
    struct bug *bug = &evaluation->bugs.items[index];
    g_autofree char *checkout =
        evaluation->sources ? g_build_filename(evaluation->sources, bug->name, NULL) : NULL;
    struct analysis_options options = {.inputs = (char *[]){bug->folder, NULL},
                                       .seed = evaluation->seed};
    if (checkout && g_file_test(checkout, G_FILE_TEST_IS_DIR))
        options.folder = checkout;
    g_autoptr(Analysis) analysis = analysis_open(&options, NULL, &bug->error);
    g_auto(index_vec) faults = {0};
    if (!analysis || !read_faults(analysis, bug->folder, &faults, &bug->error))
        return;

    bug->failed = analysis_evidence(analysis)->failed;
    bug->tests = bug->failed + analysis_evidence(analysis)->passed;
    if (bug->failed == 0) {
        fail(&bug->error,
             "%s: has no failing test, so it cannot be measured. Take it out of the corpus.",
             bug->folder);
        return;
    }
    if (bug->failed < evaluation->least_failing)
        return;
    for (size_t method = 0; method < evaluation->method_count; method++)
        bug->outcomes[method] = outcome_of(
            analysis_ranking(analysis, &evaluation->methods[method], evaluation->level), &faults);
    if (evaluation->keeps_clues)
        bug->example = example_new(analysis_evidence(analysis), &faults);
    bug->commit_rank =
        rank_of_origin(analysis, &evaluation->methods[evaluation->method_count - 1], bug->folder);
    if (evaluation->with_subgraphs)
        measure_subgraph(analysis, &faults, bug);
    if (bug->outcomes[0].faulty_in_tie == 0)
        warn(bug->warnings,
             "%s: no faulty line is among those ranked, so the bug counts as found last.",
             bug->folder);
    progress_advance(measuring->progress, 1, NULL);
}

static void bug_clear(struct bug *bug) {
    g_free(bug->folder);
    g_free(bug->name);
    example_clear(&bug->example);
    g_free(bug->outcomes);
    g_ptr_array_unref(bug->warnings);
    g_clear_error(&bug->error);
}

// Keeps the bugs that were measured, and the groups that still have any.
static void drop_passed_over(struct evaluation *evaluation) {
    g_auto(Names) all_groups = evaluation->groups;
    evaluation->groups = (Names){0};
    size_t kept = 0;
    VEC_EACH(bug, &evaluation->bugs) {
        if (bug->failed < evaluation->least_failing) {
            bug_clear(bug);
            continue;
        }
        bug->group = names_add(&evaluation->groups, all_groups.strings.items[bug->group]);
        evaluation->bugs.items[kept++] = *bug;
    }
    evaluation->bugs.count = kept;
}

bool evaluation_run(struct evaluation *evaluation, char *const *corpora, struct progress *progress,
                    GError **error) {
    for (; *corpora; corpora++)
        if (!add_corpus(evaluation, *corpora, error))
            return false;
    progress_begin(progress, "Measuring", evaluation->bugs.count);
    parallel_for(evaluation->bugs.count, measure_bug,
                 &(struct measuring){.evaluation = evaluation, .progress = progress});
    VEC_EACH(bug, &evaluation->bugs)
        if (!error_pass(error, &bug->error))
            return false;
    drop_passed_over(evaluation);
    return evaluation->bugs.count > 0 ||
           fail(error, "no bug has %u failing tests. Ask for fewer.", evaluation->least_failing);
}

void evaluation_clear(struct evaluation *evaluation) {
    VEC_EACH(bug, &evaluation->bugs)
        bug_clear(bug);
    VEC_FREE(&evaluation->bugs);
    names_clear(&evaluation->groups);
}

static bool stands_for_all(const struct evaluation *evaluation, uint32_t group) {
    return group == evaluation->groups.strings.count;
}

uint32_t evaluation_count_groups(const struct evaluation *evaluation) {
    return (uint32_t)evaluation->groups.strings.count + (evaluation->groups.strings.count > 1);
}

const char *evaluation_group_name(const struct evaluation *evaluation, uint32_t group) {
    return stands_for_all(evaluation, group) ? "all" : evaluation->groups.strings.items[group];
}

static struct outcome *outcomes_of(const struct evaluation *evaluation, uint32_t group,
                                   size_t method, size_t *count) {
    struct outcome *outcomes = g_new0(struct outcome, evaluation->bugs.count + 1);
    *count = 0;
    VEC_EACH(bug, &evaluation->bugs)
        if (stands_for_all(evaluation, group) || bug->group == group)
            outcomes[(*count)++] = bug->outcomes[method];
    return outcomes;
}

struct summary evaluation_summary(const struct evaluation *evaluation, uint32_t group,
                                  size_t method) {
    size_t count = 0;
    g_autofree struct outcome *outcomes = outcomes_of(evaluation, group, method, &count);
    return summarise(outcomes, count);
}

size_t evaluation_baseline(const struct evaluation *evaluation, size_t method) {
    for (size_t first = 0; first < method; first++) {
        struct method twin =
            method_augmented(&evaluation->methods[method], evaluation->methods[first].augmenter);
        if (method_equal(&twin, &evaluation->methods[first]))
            return first;
    }
    return 0;
}

struct comparison evaluation_compare(const struct evaluation *evaluation, uint32_t group,
                                     size_t method) {
    size_t count = 0;
    g_autofree struct outcome *outcomes = outcomes_of(evaluation, group, method, &count);
    g_autofree struct outcome *baseline =
        outcomes_of(evaluation, group, evaluation_baseline(evaluation, method), &count);
    return compare_outcomes(outcomes, baseline, count);
}

struct subgraph_summary evaluation_subgraphs(const struct evaluation *evaluation, uint32_t group) {
    struct subgraph_summary summary = {0};
    VEC_EACH(bug, &evaluation->bugs)
        if (stands_for_all(evaluation, group) || bug->group == group) {
            summary.faithful += bug->subgraph_is_faithful;
            summary.with_fault += bug->subgraph_has_fault;
            summary.first_method += outcome_top(&bug->outcomes[0], USUAL_SUBGRAPH);
        }
    return summary;
}

double evaluation_commit_mrr(const struct evaluation *evaluation, uint32_t group) {
    double sum = 0;
    size_t count = 0;
    VEC_EACH(bug, &evaluation->bugs)
        if ((stands_for_all(evaluation, group) || bug->group == group) && bug->commit_rank > 0) {
            sum += 1 / bug->commit_rank;
            count++;
        }
    return count ? sum / (double)count : -1;
}
