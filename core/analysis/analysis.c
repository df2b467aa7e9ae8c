// Opens and closes an analysis.
#include "analysis/state.h"

#include "base/job.h"
#include "base/text.h"
#include "formats/load.h"
#include "repo/locate.h"

static const char HOW_TO_GET_COVERAGE[] =
    "found no per-test coverage here.\n"
    "Run `hotline run` to build the project, run its tests and record it,\n"
    "or name your own files, as in `hotline coverage.info junit.xml`.";

// Outside any repository, an input that lies in one shows which project is meant.
static char *find_root(const struct analysis_options *options) {
    char *top = repo_find_top(options->folder);
    const char *input = options->inputs ? options->inputs[0] : NULL;
    if (!top && input && g_file_test(input, G_FILE_TEST_EXISTS))
        top = repo_find_top(input);
    return top ? top : repo_find_root(options->folder);
}

struct opening {
    const char *root;
    GPtrArray *warnings;
};

static void *open_repo(void *context, struct progress *progress, GError **error) {
    const struct opening *opening = context;
    return repo_open(opening->root, opening->warnings);
}

static bool find_inputs(const char *root, const struct analysis_options *options, input_vec *inputs,
                        GError **error) {
    for (char *const *path = options->inputs; path && *path; path++)
        if (!inputs_add(inputs, *path, error))
            return false;
    bool discovering = inputs->count == 0 && root && !inputs_add_stored(inputs, root);
    if (discovering)
        inputs_discover(inputs, options->folder);
    if (discovering && !inputs_have_coverage(inputs))
        inputs_discover(inputs, root);
    inputs_settle(inputs);
    return (inputs->count > 0 && (!discovering || inputs_have_coverage(inputs))) ||
           fail_as(error, ERROR_NO_COVERAGE, "%s", HOW_TO_GET_COVERAGE);
}

static void locate_files(Analysis *analysis) {
    const struct names *files = &analysis->spectrum->files;
    g_autoptr(GPtrArray) paths = repo_locate(analysis->repo, analysis->commit, files->strings.items,
                                             files->strings.count, analysis->warnings);
    analysis->spectrum = spectrum_rename_files(analysis->spectrum, (char **)paths->pdata);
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
        warn(analysis->warnings, "There is no failing test with coverage, so there is nothing to "
                                 "rank. Record a run in which a test fails.");
    else if (!analysis->history.has_coverage)
        warn(analysis->warnings,
             "There is no per-test coverage, so lines are ranked by stack frames and changes "
             "alone, and the evidence is weak. `hotline run` records it.");
    else if (analysis->evidence->passed == 0)
        warn(analysis->warnings, "There is no passing test to clear any line, so the evidence is "
                                 "weak. Add tests that pass.");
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
                         .findings = &analysis->findings};
    analysis->faults = faults_find(evidence);
}

static bool load_program(Analysis *analysis, const char *root,
                         const struct analysis_options *options, struct progress *progress,
                         GError **error) {
    // libgit2 starts while the coverage is read.
    struct opening opening = {.root = root, .warnings = strings_new()};
    struct job *job = root ? job_start(open_repo, &opening, -1) : NULL;
    g_auto(input_vec) inputs = {0};
    bool found = find_inputs(root, options, &inputs, error);
    int64_t coverage_time = inputs_coverage_time(&inputs);
    g_autoptr(GPtrArray) provenances =
        g_ptr_array_new_with_free_func((GDestroyNotify)provenance_free);
    analysis->spectrum =
        found ? spectrum_load(&inputs, provenances, analysis->warnings, progress, error) : NULL;
    analysis->repo = job ? job_finish(job, NULL) : NULL;
    g_ptr_array_extend_and_steal(analysis->warnings, opening.warnings);
    if (!analysis->spectrum)
        return false;
    if (analysis->repo && options->revision &&
        !(analysis->commit = repo_resolve(analysis->repo, options->revision, error)))
        return false;

    progress_begin(progress, "Reading the source", 0);
    if (analysis->repo)
        locate_files(analysis);
    analysis->history.has_coverage = inputs_have_coverage(&inputs);
    if (!history_settle(analysis, options, error))
        return false;
    if (!analysis->history.has_coverage)
        analysis->spectrum = spectrum_add_changes(analysis);
    if (!analysis->history.has_coverage && spectrum_line_count(analysis->spectrum) == 0) {
        fail_as(error, ERROR_NO_COVERAGE,
                "%s: there is no coverage among the inputs, and no stack trace or change to go by. "
                "Run `hotline run` to record it.",
                inputs.items[0].path);
        return false;
    }
    if (provenances->len > 0)
        analysis->fingerprint = g_strdup(((Provenance *)provenances->pdata[0])->fingerprint);
    analysis->order = place_order_new(analysis->spectrum, LAYER_LINE);
    sources_load(analysis, provenances, coverage_time);
    functions_settle(analysis);
    return true;
}

Analysis *analysis_open(const struct analysis_options *options, struct progress *progress,
                        GError **error) {
    g_autoptr(Analysis) analysis = g_new0(Analysis, 1);
    analysis->warnings = strings_new();
    analysis->wake = -1;
    g_autofree char *root = options->folder ? find_root(options) : NULL;
    g_autofree char *extraction = network_find(root, options->inputs);
    if (extraction ? !network_load(analysis, extraction, error)
                   : !load_program(analysis, root, options, progress, error))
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
