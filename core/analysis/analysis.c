// Opens and closes an analysis.
#include "analysis/state.h"

#include "base/text.h"

// The last takes whatever the others do not, with the project's root as its path.
static const struct subject *const SUBJECTS[] = {&model_subject, &network_subject,
                                                 &program_subject};

// Outside any repository, an input that lies in one shows which project is meant.
static char *find_root(const struct analysis_options *options) {
    char *top = repo_find_top(options->folder);
    const char *input = options->inputs ? options->inputs[0] : NULL;
    if (!top && input && g_file_test(input, G_FILE_TEST_EXISTS))
        top = repo_find_top(input);
    return top ? top : repo_find_root(options->folder);
}

static void warn_of_verdicts(Analysis *analysis) {
    g_autoptr(GPtrArray) flaky = g_ptr_array_new();
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    VEC_EACH(run, &analysis->spectrum->runs)
        if (run->flaky)
            g_ptr_array_add(run->has_coverage ? flaky : left_out, run->name);
    warn_about(analysis->warnings, flaky, "Flaky tests", "");
    warn_about(analysis->warnings, left_out, "Flaky tests, left out",
               "They failed, and then passed when run again.");
    if (analysis->evidence->failed == 0)
        warn(analysis->warnings, "%s", analysis->subject->no_failure);
    else if (!analysis->history.has_coverage)
        warn(analysis->warnings,
             "There is no per-test coverage, so lines are ranked by stack frames and changes "
             "alone, and the evidence is weak. `hotline run` records it.");
    else if (analysis->evidence->passed == 0)
        warn(analysis->warnings, "%s", analysis->subject->no_success);
}

static void begin_evidence(Analysis *analysis, uint32_t seed) {
    analysis->excluded = bitset_new(analysis->spectrum->runs.count);
    analysis->findings = findings_load(analysis_root(analysis), analysis->fingerprint);
    Evidence *evidence = analysis->evidence = evidence_new(analysis->spectrum, NULL, NULL);
    evidence->setting =
        (struct setting){.seed = seed,
                         .program = analysis->program = sources_as_program(analysis),
                         .ranked = &analysis->ranked_lines,
                         .history = &analysis->history,
                         .findings = &analysis->findings,
                         .own_ranker = analysis->subject->ranker,
                         .subject = analysis};
    analysis->program->dependences = analysis->heat ? &analysis->heat->dependences : NULL;
    analysis->faults = faults_find(evidence);
}

Analysis *analysis_open(const struct analysis_options *options, struct progress *progress,
                        GError **error) {
    g_autoptr(Analysis) analysis = g_new0(Analysis, 1);
    analysis->warnings = strings_new();
    analysis->wake = -1;
    g_autofree char *root = options->folder ? find_root(options) : NULL;
    g_autofree char *path = NULL;
    for (size_t i = 0; !path && i < G_N_ELEMENTS(SUBJECTS); i++) {
        analysis->subject = SUBJECTS[i];
        path = SUBJECTS[i]->find ? SUBJECTS[i]->find(root, options->inputs) : NULL;
    }
    if (!analysis->subject->load(analysis, path ? path : root, options, progress, error))
        return NULL;
    if (!scopes_judge(analysis, options, error))
        return NULL;
    marks_load(analysis);
    begin_evidence(analysis, options->seed);
    warn_of_verdicts(analysis);
    return g_steal_pointer(&analysis);
}

void analysis_close(Analysis *analysis) {
    if (!analysis)
        return;
    scorings_clear(analysis);
    sources_free(analysis);
    evidence_unref(analysis->evidence);
    program_free(analysis->program);
    listing_free(analysis->network);
    memo_clear(&analysis->remedies);
    heat_free(analysis->heat);
    place_order_clear(&analysis->order);
    spectrum_free(analysis->spectrum);
    repo_close(analysis->repo);
    g_ptr_array_unref(analysis->warnings);
    VEC_FREE(&analysis->ranked_lines);
    VEC_FREE(&analysis->focus);
    faults_clear(&analysis->faults);
    findings_clear(&analysis->findings);
    g_free(analysis->fingerprint);
    g_free(analysis->since);
    g_free(analysis->commit);
    g_free(analysis->scopes);
    g_free(analysis->excluded);
    g_free(analysis->checked);
    g_free(analysis);
}

const struct subject *analysis_subject(const Analysis *analysis) {
    return analysis->subject;
}

const Spectrum *analysis_spectrum(const Analysis *analysis) {
    return analysis->spectrum;
}

const GPtrArray *analysis_warnings(const Analysis *analysis) {
    return analysis->warnings;
}

const char *analysis_root(const Analysis *analysis) {
    return analysis->repo ? repo_root(analysis->repo) : NULL;
}

const char *analysis_commit(const Analysis *analysis) {
    return analysis->commit;
}

const uint32_t *analysis_file_lines(const Analysis *analysis, uint32_t file, size_t *count) {
    *count = analysis->order.file_end[file] - analysis->order.file_start[file];
    return analysis->order.elements + analysis->order.file_start[file];
}
