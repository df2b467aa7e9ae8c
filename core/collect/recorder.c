#include "collect/recorder.h"

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "collect/snapshot.h"
#include "repo/locate.h"
#include "spectrum/results.h"

enum {
    CHECKPOINT_SPACING = 20
}; // so that checkpoints take a twentieth of the time at most

struct recorder {
    Repo *repo;
    Provenance *provenance;
    const char *partial_path;
    GMutex lock;
    Builder *builder;
    Names kept, failed_before;
    GHashTable *expected; // by origin
    bool is_rerunning, has_news;
    int64_t next_checkpoint; // monotonic microseconds
};

Recorder *recorder_new(Repo *repo, Provenance *provenance, const char *partial_path) {
    Recorder *recorder = g_new(Recorder, 1);
    *recorder = (Recorder){.repo = repo,
                           .provenance = provenance,
                           .partial_path = partial_path,
                           .builder = builder_new(),
                           .expected = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .next_checkpoint = g_get_monotonic_time() + G_USEC_PER_SEC / 2};
    g_mutex_init(&recorder->lock);
    return recorder;
}

void recorder_free(Recorder *recorder) {
    builder_free(recorder->builder);
    names_clear(&recorder->kept);
    names_clear(&recorder->failed_before);
    g_hash_table_unref(recorder->expected);
    g_mutex_clear(&recorder->lock);
    g_free(recorder);
}

static void keep(Recorder *recorder, Spectrum *spectrum, const Provenance *provenance,
                 const Names *to_repeat) {
    size_t kept = 0;
    VEC_EACH(run, &spectrum->runs) {
        if (!run->origin || names_find(to_repeat, run->origin) != NONE) {
            run_clear(run);
            continue;
        }
        names_add(&recorder->kept, run->origin);
        spectrum->runs.items[kept++] = *run;
    }
    spectrum->runs.count = kept;
    snapshot_carry_over(recorder->repo, provenance, spectrum, recorder->builder);
}

static bool resume_partial(Recorder *recorder) {
    g_autoptr(Provenance) provenance = provenance_new();
    g_autoptr(Spectrum) spectrum = run_file_read(recorder->partial_path, provenance, NULL);
    if (!spectrum || g_strcmp0(provenance->fingerprint, recorder->provenance->fingerprint) != 0)
        return false;
    g_auto(Names) open = {0};
    for (unsigned i = 0; i < provenance->open_origins->len; i++)
        names_add(&open, provenance->open_origins->pdata[i]);
    for (unsigned i = 0; i < provenance->warnings->len; i++)
        warn(recorder->provenance->warnings, "%s", (char *)provenance->warnings->pdata[i]);
    keep(recorder, spectrum, provenance, &open);
    return true;
}

bool recorder_recall(Recorder *recorder, const char *path, bool resume, bool only_failed,
                     GError **error) {
    g_autoptr(Provenance) provenance = provenance_new();
    g_autoptr(Spectrum) last = run_file_read(path, provenance, NULL);
    for (size_t i = 0; last && i < last->runs.count; i++) {
        const struct run *run = &last->runs.items[i];
        if (!run->origin)
            continue;
        if (run->verdict == VERDICT_FAILED || run->verdict == VERDICT_UNKNOWN || run->flaky)
            names_add(&recorder->failed_before, run->origin);
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(recorder->expected, run->origin));
        g_hash_table_insert(recorder->expected, g_strdup(run->origin), GUINT_TO_POINTER(count + 1));
    }
    if (only_failed && (!last || recorder->failed_before.strings.count == 0))
        return fail(error, "the last run had no failing test to run again. Run them all first.");
    if ((resume && resume_partial(recorder)) || !only_failed)
        return true;
    keep(recorder, last, provenance, &recorder->failed_before);
    warn(recorder->provenance->warnings, "Only the failing tests ran again. The others' verdicts "
                                         "and coverage are from the run before.");
    return true;
}

const struct names *recorder_kept(const Recorder *recorder) {
    return &recorder->kept;
}

const struct names *recorder_failed_before(const Recorder *recorder) {
    return &recorder->failed_before;
}

uint32_t recorder_expected(const Recorder *recorder, const char *origin) {
    return MAX(GPOINTER_TO_UINT(g_hash_table_lookup(recorder->expected, origin)), 1);
}

void recorder_lock(Recorder *recorder) {
    g_mutex_lock(&recorder->lock);
}

void recorder_unlock(Recorder *recorder) {
    builder_select_run(recorder->builder, NULL);
    if (g_get_monotonic_time() >= recorder->next_checkpoint)
        recorder_checkpoint(recorder);
    g_mutex_unlock(&recorder->lock);
}

Builder *recorder_builder(const Recorder *recorder) {
    return recorder->builder;
}

GPtrArray *recorder_warnings(const Recorder *recorder) {
    return recorder->provenance->warnings;
}

static void add_again(Recorder *recorder, struct run *run, const struct run *test) {
    if (test->verdict == VERDICT_PASSED) {
        run->verdict = VERDICT_PASSED;
        run->flaky = true;
        run->has_coverage = false;
    } else if (test->verdict == VERDICT_FAILED && test->has_coverage) {
        run->has_coverage = true;
        builder_select_run(recorder->builder, test->name);
    }
}

bool recorder_add(Recorder *recorder, const struct run *test) {
    builder_select_run(recorder->builder, NULL);
    struct run *run = test ? builder_find_run(recorder->builder, test->name) : NULL;
    recorder->has_news = true;
    if (run && recorder->is_rerunning && run->verdict == VERDICT_FAILED)
        add_again(recorder, run, test);
    if (run || !test)
        return false;
    builder_add_run(
        recorder->builder,
        &(struct run){.name = g_strdup(test->name),
                      .origin = g_strdup(test->origin),
                      .verdict = test->verdict,
                      .has_coverage = test->has_coverage,
                      .output = test->output ? output_excerpt(test->output, test->verdict) : NULL});
    if (test->has_coverage)
        builder_select_run(recorder->builder, test->name);
    return true;
}

void recorder_set_open(Recorder *recorder, const char *origin, bool is_open) {
    GPtrArray *open = recorder->provenance->open_origins;
    unsigned index = 0;
    bool was_open = g_ptr_array_find_with_equal_func(open, origin, g_str_equal, &index);
    if (is_open && !was_open && !recorder->is_rerunning)
        g_ptr_array_add(open, g_strdup(origin));
    else if (was_open && !is_open)
        g_ptr_array_remove_index(open, index);
}

void recorder_begin_reruns(Recorder *recorder, struct names *failing) {
    recorder->is_rerunning = true;
    VEC_EACH(run, &builder_peek(recorder->builder)->runs)
        if (run->verdict == VERDICT_FAILED)
            names_add(failing, run->origin);
}

bool recorder_all_passed(const Recorder *recorder) {
    VEC_EACH(run, &builder_peek(recorder->builder)->runs)
        if (run->verdict == VERDICT_FAILED || run->verdict == VERDICT_UNKNOWN || run->flaky)
            return false;
    return true;
}

static bool write_file(Recorder *recorder, const char *path, const Spectrum *spectrum,
                       GError **error) {
    g_autoptr(GPtrArray) paths =
        repo_locate(recorder->repo, NULL, spectrum->files.strings.items,
                    spectrum_file_count(spectrum), recorder->provenance->warnings);
    snapshot_take(recorder->repo, paths, recorder->provenance);
    return run_file_write(path, spectrum, (char **)paths->pdata, recorder->provenance, error);
}

// A checkpoint that cannot be written costs only the chance to resume.
void recorder_checkpoint(Recorder *recorder) {
    int64_t start = g_get_monotonic_time();
    const Spectrum *spectrum = builder_peek(recorder->builder);
    if (!recorder->has_news || spectrum_line_count(spectrum) == 0)
        return;
    recorder->has_news = false;
    recorder->provenance->is_partial = true;
    write_file(recorder, recorder->partial_path, spectrum, NULL);
    int64_t end = g_get_monotonic_time();
    recorder->next_checkpoint = end + MAX(G_USEC_PER_SEC, (end - start) * CHECKPOINT_SPACING);
}

static bool check_coverage(const Spectrum *spectrum, const char *remedy, GError **error) {
    const struct run *unrun = NULL;
    size_t ran = 0;
    VEC_EACH(run, &spectrum->runs) {
        if ((run->has_coverage || run->flaky) && spectrum_line_count(spectrum) > 0)
            return true;
        ran += run->verdict == VERDICT_PASSED || run->verdict == VERDICT_FAILED;
        unrun = !unrun && run->verdict == VERDICT_UNKNOWN ? run : unrun;
    }
    if (ran > 0)
        return fail(error, "%zu test%s ran but recorded no coverage. %s", ran, plural(ran), remedy);
    if (unrun)
        return fail(error, "%s: could not run, and nor could any other test:\n%s", unrun->name,
                    last_lines(unrun->output ? unrun->output : "", 30));
    return fail(
        error,
        "the command ran no test. Name the one that does, as in `hotline run -- make check`.");
}

static int compare_origins(const void *left, const void *right, void *unused) {
    return strverscmp(((const struct run *)left)->origin, ((const struct run *)right)->origin);
}

bool recorder_finish(Recorder *recorder, const char *path, const char *remedy, GError **error) {
    if (!builder_check(recorder->builder, "the coverage", error))
        return false;
    g_autoptr(Spectrum) spectrum = builder_finish(recorder->builder);
    bool is_empty_shard = recorder->provenance->shard_count > 1 && spectrum->runs.count == 0;
    files_remove(recorder->partial_path);
    // The order in which tests ended is chance. This sort keeps that of one program's cases.
    g_qsort_with_data(spectrum->runs.items, (int)spectrum->runs.count, sizeof(struct run),
                      compare_origins, NULL);
    recorder->provenance->is_partial = false;
    return (is_empty_shard || check_coverage(spectrum, remedy, error)) &&
           write_file(recorder, path, spectrum, error);
}
