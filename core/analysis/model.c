// An SMV model as the subject.
#include "analysis/state.h"

#include "base/files.h"
#include "base/text.h"
#include "rank/combined.h"
#include "smv/cures.h"

static const double NUSMV_SECONDS = 20, SEARCH_SECONDS = 1;

// Of the runs and the history in a score. The changes that were tried have the rest.
static const double SHARE_OF_RUNS = 0.1;

static char *find(const char *root, char *const *inputs) {
    for (; inputs && *inputs; inputs++)
        if (is_design_file(*inputs))
            return g_strdup(*inputs);
    return NULL;
}

// The model's own folder, or the repository around that, is the project.
static char *open_project(Analysis *analysis, const char *path) {
    g_autofree char *real = path_real(path);
    g_autofree char *folder = g_path_get_dirname(real ? real : path);
    analysis->repo = repo_open(folder, analysis->warnings);
    const char *relative = real ? path_below(real, repo_root(analysis->repo)) : NULL;
    return g_strdup(relative ? relative : path);
}

static bool load(Analysis *analysis, const char *path, const struct analysis_options *options,
                 struct progress *progress, GError **error) {
    g_auto(GStrv) outputs = NULL;
    for (char *const *input = options->inputs; *input; input++) {
        if (strcmp(*input, path) != 0 && is_design_file(*input))
            return fail_as(error, ERROR_USAGE,
                           "name one model at a time, and then NuSMV's output for it");
        if (strcmp(*input, path) != 0)
            words_add(&outputs, "%s", *input);
    }
    int64_t modified = file_modified(path);
    struct settling settling = {outputs,       NUSMV_SECONDS,      SEARCH_SECONDS,
                                options->seed, analysis->warnings, progress};
    if (!(analysis->heat = heat_open(path, &settling, error)))
        return false;
    g_autofree char *name = options->folder ? open_project(analysis, path) : g_strdup(path);
    analysis->spectrum = heat_spectrum(analysis->heat, name);
    analysis->order = place_order_new(analysis->spectrum, LAYER_LINE);
    const char *text = analysis->heat->design->syntax.texts->pdata[0];
    Document *document = document_new(text, strlen(text));
    analysis->sources = g_new(struct source, 1);
    *analysis->sources = (struct source){document, document_ref(document), .modified = modified,
                                         .compared_with_head = !analysis->repo};
    analysis->history.has_coverage = true;
    functions_settle(analysis);
    return history_settle(analysis, options, error);
}

static void *find_remedies(void *context, struct progress *progress, GError **error) {
    const Analysis *analysis = context;
    g_autoptr(Evidence) all = evidence_new(analysis->spectrum, NULL, NULL);
    g_autofree double *scores = usual_scores(all);
    index_vec lines = {analysis->order.elements, spectrum_line_count(analysis->spectrum), 0};
    g_autoptr(Ranking) ranking = ranking_new(analysis->spectrum, scores, &lines, LEVEL_LINE);
    g_auto(index_vec) suspects = {0};
    for (size_t i = 0; i < ranking->count; i++)
        VEC_PUSH(&suspects, spectrum_line(analysis->spectrum, ranking->entries[i].element)->line);
    return remedies_find(analysis->heat, &suspects, progress, error);
}

static const Remedies *remedies_of(const Evidence *evidence, struct progress *progress,
                                   GError **error) {
    const Analysis *analysis = evidence->setting.subject;
    return memo_get(&analysis->remedies, find_remedies, remedies_free, analysis, progress, error);
}

static double *score(const Evidence *evidence, struct progress *progress, GError **error) {
    const Remedies *remedies = remedies_of(evidence, progress, error);
    double *scores = remedies ? quick_combined_scores(evidence, progress, error) : NULL;
    for (uint32_t line = 0; scores && line < spectrum_line_count(evidence->spectrum); line++)
        scores[line] = SHARE_OF_RUNS * scores[line] +
                       (1 - SHARE_OF_RUNS) *
                           remedies->by_line[spectrum_line(evidence->spectrum, line)->line].merit;
    return scores;
}

static void add_reasons(const Evidence *evidence, uint32_t line, GPtrArray *reasons) {
    const struct remedy *remedy =
        &remedies_of(evidence, NULL, NULL)->by_line[spectrum_line(evidence->spectrum, line)->line];
    if (remedy->changed)
        warn(reasons, "As `%s`, %s.", remedy->changed,
             !remedy->is_cure    ? "it rules out some counterexamples, but cures nothing"
             : remedy->is_proved ? "it makes every specification hold"
                                 : "it leaves no counterexample that a short search finds");
}

const struct subject model_subject = {
    .kind = SUBJECT_MODEL,
    .run = "run",
    .covered = "Fired in",
    .ranker = &(const struct ranker){.scorer = score, .add_reasons = add_reasons},
    .find = find,
    .load = load,
    .no_failure = "No specification was found false, so there is nothing to rank.",
    .no_success = "Every simulation violates a specification, so none clears any line, and the "
                  "evidence is weak.",
};

Heat *analysis_model(const Analysis *analysis) {
    return analysis->heat;
}
