#include "formats/load.h"

#include "base/parallel.h"
#include "base/text.h"
#include "spectrum/frames.h"
#include "spectrum/match.h"
#include "syntax/language.h"

#include <sys/stat.h>

#define PER_TEST_REMEDY                                                                         \
    "Run `hotline run` to record it, or give each test a TN: section, a file or a coverage.py " \
    "context."

struct loader {
    input_vec *inputs;
    GPtrArray *provenances, *warnings;
    struct progress *progress;
    Spectrum *spectrum;
};

// One thread's share of the coverage files.
struct share {
    const struct loader *loader;
    struct input **inputs;
    size_t count;
    Spectrum *spectrum;
    GPtrArray *warnings;
    GError *error;
};

static void read_share(size_t index, void *shares) {
    struct share *share = (struct share *)shares + index;
    g_autoptr(Builder) builder = builder_new();
    struct reading reading = {
        .progress = share->loader->progress, .coverage = builder, .warnings = share->warnings};
    for (size_t i = 0; i < share->count; i++)
        if (!input_read(share->inputs[i], &reading, &share->error))
            return;
    share->spectrum = builder_finish(builder);
}

static bool read_coverage_files(const struct loader *loader, Builder *builder, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    VEC_EACH(input, loader->inputs)
        if (input->format->role == ROLE_COVERAGE)
            g_ptr_array_add(files, input);
    size_t count = MIN(files->len, parallel_width());
    g_autofree struct share *shares = g_new0(struct share, count);
    for (size_t i = 0; i < count; i++) {
        size_t first = files->len * i / count;
        shares[i] = (struct share){.loader = loader,
                                   .inputs = (struct input **)files->pdata + first,
                                   .count = files->len * (i + 1) / count - first,
                                   .warnings = strings_new()};
    }
    parallel_for(count, read_share, shares);

    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ok &= error_pass(ok ? error : NULL, &shares[i].error);
        if (shares[i].spectrum)
            builder_absorb(builder, shares[i].spectrum, NULL, true);
        g_ptr_array_extend_and_steal(loader->warnings, shares[i].warnings);
    }
    return ok && builder_check(builder, "the coverage", error);
}

static bool read_coverage(struct loader *loader, GError **error) {
    g_autoptr(Builder) builder = builder_new();
    if (!read_coverage_files(loader, builder, error))
        return false;
    struct reading reading = {.inputs = loader->inputs,
                              .provenances = loader->provenances,
                              .progress = loader->progress,
                              .coverage = builder,
                              .warnings = loader->warnings};
    VEC_EACH(input, loader->inputs)
        if (input->format->role == ROLE_MATRIX && !input_read(input, &reading, error))
            return false;
    loader->spectrum = builder_finish(builder);
    return true;
}

static const char *first_path(const struct loader *loader, enum format_role role) {
    VEC_EACH(input, loader->inputs)
        if (input->format->role == role)
            return input->path;
    return loader->inputs->items[0].path;
}

static bool fail_as_merged(const struct loader *loader, GError **error) {
    return fail_as(error, ERROR_NO_COVERAGE,
                   "%s: the coverage is merged over all tests, and Hotline needs per-test "
                   "coverage. " PER_TEST_REMEDY,
                   first_path(loader, ROLE_COVERAGE));
}

static bool is_merged(const Spectrum *spectrum, const result_vec *results) {
    if (spectrum->runs.count != 1 || spectrum->runs.items[0].verdict != VERDICT_UNKNOWN ||
        results->count < 2)
        return false;
    VEC_EACH(result, results)
        if (strcmp(result->name, spectrum->runs.items[0].name) == 0)
            return false;
    return true;
}

static bool has_unnamed_runs(const Spectrum *spectrum) {
    return spectrum->runs.count > 0 && spectrum->runs.items[0].unnamed;
}

// An old GZoltar matrix names no test, but a lone failing row must be the lone failing test.
static void name_lone_failure(Spectrum *spectrum, const result_vec *results) {
    struct run *lone_run = NULL;
    const struct result *lone_result = NULL;
    size_t failures = 0;
    VEC_EACH(run, &spectrum->runs)
        if (run->verdict == VERDICT_FAILED && ++failures)
            lone_run = run;
    VEC_EACH(result, results)
        if (result->verdict == VERDICT_FAILED && ++failures)
            lone_result = result;
    if (failures == 2 && lone_run && lone_result && lone_run->unnamed) {
        g_free(lone_run->name);
        lone_run->name = g_strdup(lone_result->name);
        lone_run->unnamed = false;
    }
}

// All files of one format are one report; two formats may well describe the same tests.
static bool apply_results(const struct loader *loader, const struct format *format,
                          GError **error) {
    struct reading reading = {.progress = loader->progress, .warnings = loader->warnings};
    bool ok = true;
    VEC_EACH(input, loader->inputs)
        if (ok && input->format == format && !input->was_read)
            ok = input_read(input, &reading, error);
    g_auto(result_vec) results = reading.results;
    if (!ok || results.count == 0)
        return ok;
    if (is_merged(loader->spectrum, &results))
        return fail_as_merged(loader, error);
    name_lone_failure(loader->spectrum, &results);
    spectrum_match_results(loader->spectrum, &results, loader->warnings);
    return true;
}

static void assume_the_rest_passed(const struct loader *loader) {
    size_t assumed = 0;
    VEC_EACH(run, &loader->spectrum->runs)
        if (run->verdict == VERDICT_UNKNOWN && ++assumed)
            run->verdict = VERDICT_PASSED;
    if (assumed > 0)
        warn(loader->warnings, "%s lists only failures, so the other %zu test%s count as passed.",
             first_path(loader, ROLE_FAILURES), assumed, plural(assumed));
}

static bool report_unmatched(const struct loader *loader, GError **error) {
    g_autoptr(GPtrArray) unjudged = g_ptr_array_new();
    g_autoptr(GPtrArray) failing = g_ptr_array_new();
    g_autoptr(GPtrArray) passing = g_ptr_array_new();
    size_t usable = 0;
    VEC_EACH(run, &loader->spectrum->runs) {
        if (run->verdict == VERDICT_UNKNOWN)
            g_ptr_array_add(unjudged, run->name);
        else if (run->has_coverage)
            usable++;
        else if (run->verdict != VERDICT_SKIPPED)
            g_ptr_array_add(run->verdict == VERDICT_FAILED ? failing : passing, run->name);
    }
    const GPtrArray *uncovered = failing->len > 0 ? failing : passing;
    if (usable == 0 && uncovered->len == 0 && unjudged->len == 1)
        return fail_as_merged(loader, error);
    if (usable == 0 && uncovered->len == 0)
        return fail(
            error,
            "%s: there is coverage but no verdicts. Add the test results as JUnit XML or TAP.",
            first_path(loader, ROLE_COVERAGE));
    if (usable == 0)
        return fail(error,
                    "%s: no test name matches the results: the coverage has \"%s\", the results "
                    "\"%s\". Record the coverage under the tests' names.",
                    first_path(loader, ROLE_COVERAGE), (char *)unjudged->pdata[0],
                    (char *)uncovered->pdata[0]);

    warn_about(loader->warnings, unjudged, "Left out, because the coverage has no matching result",
               "");
    if (has_unnamed_runs(loader->spectrum))
        return true;
    warn_about(loader->warnings, failing,
               "Failing tests left out, because no coverage matches them",
               "A test that crashes often writes none; `hotline run` saves it.");
    warn_about(loader->warnings, passing,
               "Passing tests left out, because no coverage matches them", "");
    return true;
}

static bool check_coverage(const struct loader *loader, GError **error) {
    if (!inputs_have_coverage(loader->inputs))
        return fail_as(error, ERROR_NO_COVERAGE,
                       "%s: there is no coverage among the inputs. Add GZoltar's matrix file.",
                       loader->inputs->items[0].path);
    if (spectrum_line_count(loader->spectrum) == 0)
        return fail(error,
                    "%s: the coverage has no lines. Check that the code under test is measured.",
                    first_path(loader, ROLE_COVERAGE));
    return loader->spectrum->runs.count > 0 || fail_as_merged(loader, error);
}

// Without coverage, a failing test covers the places that its output names.
static Spectrum *read_failures_alone(const struct loader *loader, GError **error) {
    struct reading reading = {.progress = loader->progress, .warnings = loader->warnings};
    bool ok = true;
    VEC_EACH(input, loader->inputs)
        ok = ok && input_read(input, &reading, error);
    g_auto(result_vec) results = reading.results;
    g_autoptr(Builder) builder = builder_new();
    VEC_EACH(result, &results) {
        builder_select_run(builder, result->name);
        struct run *run = builder_selected_run(builder);
        run->verdict = result->verdict;
        run->has_coverage = result->verdict == VERDICT_FAILED;
        text_replace(&run->output, result->output);
        g_auto(trace_vec) trace = trace_read(run->has_coverage ? result->output : NULL);
        VEC_EACH(frame, &trace)
            if (language_of(frame->path) && frame->line <= SPECTRUM_MAX_LINE)
                builder_record(builder, LAYER_LINE, builder_file(builder, frame->path), frame->line,
                               0, true);
    }
    return ok ? builder_finish(builder) : NULL;
}

static uint64_t total_size(const input_vec *inputs) {
    uint64_t total = 0;
    struct stat status;
    VEC_EACH(input, inputs)
        if (stat(input->path, &status) == 0)
            total += (uint64_t)status.st_size;
    return total;
}

Spectrum *spectrum_load(input_vec *inputs, GPtrArray *provenances, GPtrArray *warnings,
                        struct progress *progress, GError **error) {
    struct loader loader = {
        .inputs = inputs, .provenances = provenances, .warnings = warnings, .progress = progress};
    progress_begin(progress, "Reading coverage", total_size(inputs));
    if (!read_coverage(&loader, error))
        return NULL;
    g_autoptr(Spectrum) spectrum = loader.spectrum;
    if (provenances->len == inputs->count) {
        run_format_warn(spectrum, provenances, warnings);
        return g_steal_pointer(&spectrum);
    }
    if (!inputs_have_coverage(inputs) && !inputs_have_role(inputs, ROLE_COMPANION))
        return read_failures_alone(&loader, error);
    if (!check_coverage(&loader, error))
        return NULL;
    for (const struct format *const *format = FORMATS; *format; format++)
        if (((*format)->role == ROLE_RESULTS || (*format)->role == ROLE_FAILURES) &&
            !apply_results(&loader, *format, error))
            return NULL;
    if (inputs_have_role(inputs, ROLE_FAILURES) && !inputs_have_role(inputs, ROLE_RESULTS))
        assume_the_rest_passed(&loader);
    return report_unmatched(&loader, error) ? g_steal_pointer(&spectrum) : NULL;
}
