// A program and its tests as the subject.
#include "analysis/state.h"

#include "base/job.h"
#include "base/text.h"
#include "formats/load.h"
#include "repo/locate.h"

static const char HOW_TO_GET_COVERAGE[] =
    "found no per-test coverage here.\n"
    "Run `hotline run` to build the project, run its tests and record it,\n"
    "or name your own files, as in `hotline coverage.info junit.xml`.";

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

static bool load(Analysis *analysis, const char *root, const struct analysis_options *options,
                 struct progress *progress, GError **error) {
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

const struct subject program_subject = {
    .kind = SUBJECT_PROGRAM,
    .run = "test",
    .covered = "Run by",
    .load = load,
    .no_failure = "There is no failing test with coverage, so there is nothing to rank. Record a "
                  "run in which a test fails.",
    .no_success =
        "There is no passing test to clear any line, so the evidence is weak. Add tests that pass.",
};
