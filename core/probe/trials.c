// Each line's changes are tried in turn, on the failing tests first.
#include "probe/trials.h"

#include "base/job.h"
#include "probe/findings.h"
#include "probe/switches.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MOST_FLIPS = 6,    // of one condition
    ENOUGH_BROKEN = 4, // to stop trying passing tests
    LONGEST_QUOTE = 60,
};

// A changed run may take so much longer than the unchanged one before it counts as hung.
static const double SLOWDOWN = 4, LEAST_TIMEOUT = 0.1;

// How an origin does without changes.
struct baseline {
    bool is_known;
    Names passed;
    double seconds;
    uint32_t *counts; // of the switches, for a failing one
};

struct trials {
    const Plan *plan;
    const Rewriting *rewriting;
    struct session *session;
    const struct repeater *repeater;
    int findings;
    size_t switch_count;
    GMutex lock; // of the baselines
    struct baseline *baselines;
    atomic_size_t next_target;
    int64_t deadline;
};

// One thread's file of switches.
struct bench {
    struct trials *trials;
    char *path;
    uint32_t *switches;
};

static bool bench_open(struct bench *bench, struct trials *trials, GError **error) {
    *bench = (struct bench){
        trials,
        g_strdup_printf("%s/switches-%u", trials->session->scratch, trials->session->folders++),
        MAP_FAILED};
    int file = open(bench->path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    size_t size = trials->switch_count * sizeof(uint32_t);
    if (file >= 0 && posix_fallocate(file, 0, (off_t)size) == 0)
        bench->switches = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return bench->switches != MAP_FAILED ||
           fail(error, "%s: cannot be written. Free some space.", bench->path);
}

static void bench_close(struct bench *bench) {
    if (bench->switches != MAP_FAILED)
        munmap(bench->switches, bench->trials->switch_count * sizeof(uint32_t));
    g_free(bench->path);
}

static bool run_origin(const struct bench *bench, uint32_t origin, uint32_t change, uint32_t turn,
                       struct repeat *repeat, GError **error) {
    const struct trials *trials = bench->trials;
    memset(bench->switches, 0, trials->switch_count * sizeof(uint32_t));
    bench->switches[SWITCH_ACTIVE] = change;
    bench->switches[SWITCH_TURN] = turn;
    repeat->origin = trials->plan->origins.strings.items[origin];
    repeat->switches = bench->path;
    return trials->repeater->run(trials->repeater, repeat, error);
}

static bool measure(const struct bench *bench, uint32_t origin, GString *output, GError **error) {
    struct baseline *baseline = &bench->trials->baselines[origin];
    struct repeat repeat = {.timeout = session_timeout(bench->trials->session, 0),
                            .output = output};
    int64_t start = g_get_monotonic_time();
    bool ok = run_origin(bench, origin, 0, 0, &repeat, error);
    names_clear(&baseline->passed);
    baseline->is_known = true;
    baseline->passed = repeat.passed;
    baseline->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return ok;
}

static uint32_t count_missing(const Names *these, const Names *from) {
    uint32_t missing = 0;
    VEC_EACH(name, &these->strings)
        missing += **name && names_find(from, *name) == NONE;
    return missing;
}

static bool passes(const Names *passed) {
    return names_find(passed, WHOLE_ORIGIN) != NONE;
}

// Adds what the change does to one origin's tests.
static bool try_on(const struct bench *bench, uint32_t origin, uint32_t change, uint32_t turn,
                   struct finding *finding, GError **error) {
    struct trials *trials = bench->trials;
    const struct baseline *baseline = &trials->baselines[origin];
    g_mutex_lock(&trials->lock);
    bool ok = baseline->is_known || measure(bench, origin, NULL, error);
    g_mutex_unlock(&trials->lock);
    struct repeat repeat = {
        .timeout = MIN(baseline->seconds * SLOWDOWN + LEAST_TIMEOUT, baseline->seconds + 1)};
    ok = ok && run_origin(bench, origin, change, turn, &repeat, error);
    uint32_t cases = count_missing(&baseline->passed, &(Names){0});
    uint32_t lost = count_missing(&baseline->passed, &repeat.passed);
    if (origin < trials->plan->failures.count) {
        uint32_t failures = trials->plan->failures.items[origin];
        finding->cured += passes(&repeat.passed)
                              ? failures
                              : MIN(count_missing(&repeat.passed, &baseline->passed), failures);
    } else if (passes(&baseline->passed)) {
        cases = MAX(cases, 1);
        lost = MAX(lost, !passes(&repeat.passed));
    }
    finding->passing += cases;
    finding->broken += lost;
    names_clear(&repeat.passed);
    return ok;
}

// How often a failing origin would meet the change.
static uint32_t meetings(const struct trials *trials, uint32_t origin, size_t index) {
    const uint32_t *counts = trials->baselines[origin].counts + SWITCH_COUNTS + 1 + index;
    return trials->rewriting->changes.items[index].kind == CHANGE_FLIP ? counts[-2] + counts[-1]
                                                                       : *counts;
}

// Flips alternate between the last evaluations and the first.
static uint32_t turn_of(int flip, uint32_t evaluations) {
    return flip % 2 ? (uint32_t)flip / 2 + 1
                    : evaluations - MIN((uint32_t)flip / 2, evaluations - 1);
}

// What does not cure the first failing origin that meets it goes no further.
static bool try_change(const struct bench *bench, const struct target *target, size_t index,
                       int flip, struct finding *finding, GError **error) {
    const struct trials *trials = bench->trials;
    bool is_flip = trials->rewriting->changes.items[index].kind == CHANGE_FLIP;
    for (uint32_t origin = 0; origin < trials->plan->failures.count; origin++) {
        finding->failing += trials->plan->failures.items[origin];
        uint32_t met = meetings(trials, origin, index);
        // To flip the only evaluation is to force it.
        if (met == 0 || (is_flip && finding->tried == 0 && met <= (uint32_t)MAX(flip, 1)))
            continue;
        finding->tried = 1;
        if (!try_on(bench, origin, (uint32_t)index + 1, turn_of(flip, met), finding, error))
            return false;
        if (finding->cured == 0)
            return true;
    }
    for (size_t i = 0;
         i < target->passing.count && finding->cured && !is_flip && finding->broken < ENOUGH_BROKEN;
         i++)
        if (!try_on(bench, target->passing.items[i], (uint32_t)index + 1, 0, finding, error))
            return false;
    return true;
}

static void describe(struct finding *finding, const Document *document, const struct change *change,
                     int flip) {
    static const char *const turns[MOST_FLIPS] = {"last",   "first",        "last but one",
                                                  "second", "last but two", "third"};
    const char *start = document->text + change->start;
    size_t length = MIN(change->end - change->start, strcspn(start, "\n"));
    g_autofree char *quote =
        g_strdup_printf("`%.*s%s`", (int)MIN(length, LONGEST_QUOTE), start,
                        MIN(length, LONGEST_QUOTE) < change->end - change->start ? "..." : "");
    if (change->kind == CHANGE_FLIP)
        finding->what = g_strdup_printf("Flipping %s on its %s turn", quote, turns[flip]);
    else if (change->kind == CHANGE_SKIP)
        finding->what = g_strdup_printf("Skipping %s", quote);
    else if (change->kind <= CHANGE_FALSE)
        finding->what =
            g_strdup_printf("Forcing %s %s", quote, change->kind == CHANGE_TRUE ? "true" : "false");
    else
        finding->what = g_strdup_printf("Changing %s to `%s`", quote, change->text);
    finding->before = document_trimmed_line(document, change->line);
    const char *line = document->text + document->starts[change->line - 1];
    const char *rest = document->text + change->end;
    if (change->text)
        finding->after = g_strstrip(g_strdup_printf("%.*s%s%.*s", (int)(start - line), line,
                                                    change->text, (int)strcspn(rest, "\n"), rest));
}

static bool try_line(const struct bench *bench, const struct target *target, GError **error) {
    const Rewriting *rewriting = bench->trials->rewriting;
    const struct probed_file *file =
        &rewriting->files.items[names_find(&rewriting->paths, target->path)];
    struct finding best = {0};
    uint32_t tried = 0;
    bool ok = true;
    for (size_t i = file->first; i < file->end && ok && finding_strength(&best) < 1; i++) {
        const struct change *change = &rewriting->changes.items[i];
        int variants = change->line != target->line || change->is_dropped ? 0
                       : change->kind == CHANGE_FLIP                      ? MOST_FLIPS
                                                                          : 1;
        for (int flip = 0; ok && flip < variants && (change->kind != CHANGE_FLIP || !best.cured) &&
                           g_get_monotonic_time() < bench->trials->deadline;
             flip++) {
            struct finding finding = {0};
            ok = try_change(bench, target, i, flip, &finding, error);
            tried += finding.tried;
            if (finding.cured > 0)
                describe(&finding, file->document, change, flip);
            struct finding worse = finding;
            if (finding_strength(&finding) > finding_strength(&best)) {
                worse = best;
                best = finding;
            }
            finding_clear(&worse);
        }
    }
    best.path = g_strdup(target->path);
    best.line = target->line;
    best.tried = tried;
    g_autofree char *text = finding_write(&best);
    if (tried > 0)
        dprintf(bench->trials->findings, "%s\n", text);
    finding_clear(&best);
    return ok;
}

static void *try_lines(void *context, struct progress *progress, GError **error) {
    struct trials *trials = context;
    struct bench bench;
    bool ok = bench_open(&bench, trials, error);
    for (size_t i = 0; ok && g_get_monotonic_time() < trials->deadline &&
                       (i = trials->next_target++) < trials->plan->targets.count;)
        ok = try_line(&bench, &trials->plan->targets.items[i], error);
    bench_close(&bench);
    return ok ? trials : NULL;
}

static bool has_met_any(const struct bench *bench) {
    for (size_t i = SWITCH_COUNTS; i < bench->trials->switch_count; i++)
        if (bench->switches[i] > 0)
            return true;
    return false;
}

// A test that hangs is given as long as the passing ones take, rather than its whole time limit.
static void shorten_hangs(const struct trials *trials) {
    double usual = 0;
    for (size_t origin = trials->plan->failures.count; origin < trials->plan->origins.strings.count;
         origin++)
        usual = MAX(usual, trials->baselines[origin].seconds);
    for (size_t origin = 0; origin < trials->plan->failures.count; origin++)
        if (trials->baselines[origin].seconds >= session_timeout(trials->session, 0))
            trials->baselines[origin].seconds = usual > 0 ? usual : 1;
}

// The first run may compile, so it is timed again. A few passing ones are checked too.
static bool check_baselines(const struct bench *bench, GError **error) {
    const struct trials *trials = bench->trials;
    const Plan *plan = trials->plan;
    bool meets_any = false;
    for (uint32_t origin = 0;
         origin < MIN(plan->origins.strings.count, 2 * plan->failures.count + 2); origin++) {
        g_autoptr(GString) output = g_string_new(NULL);
        bool should_fail = origin < plan->failures.count;
        struct baseline *baseline = &trials->baselines[origin];
        if (!measure(bench, origin, output, error))
            return false;
        if (should_fail && output_has_compiler_error(output->str) && !has_met_any(bench))
            return fail(error, "the copy does not build:\n%s", output->str);
        if (origin == 0 && baseline->seconds < session_timeout(trials->session, 0) &&
            !measure(bench, origin, NULL, error))
            return false;
        if (passes(&baseline->passed) == should_fail)
            return fail(error,
                        "%s %s in the copy, unchanged, so probes would prove nothing. Run the "
                        "tests again if the code has changed. If they need the network or files "
                        "outside the project, see --unconfined.\n%s",
                        plan->origins.strings.items[origin], should_fail ? "passes" : "fails",
                        last_lines(output->str, 10));
        baseline->counts = should_fail
                               ? g_memdup2(bench->switches, trials->switch_count * sizeof(uint32_t))
                               : NULL;
        meets_any |= should_fail && has_met_any(bench);
    }
    shorten_hangs(trials);
    return meets_any || fail(error, "the failing tests do not reach the probed code. Name the "
                                    "command that rebuilds them with --build.");
}

bool trials_run(const Plan *plan, const Rewriting *rewriting, struct session *session,
                const struct repeater *repeater, int findings, GError **error) {
    struct trials trials = {plan,
                            rewriting,
                            session,
                            repeater,
                            findings,
                            SWITCH_COUNTS + rewriting->changes.count + 1,
                            .baselines = g_new0(struct baseline, plan->origins.strings.count + 1)};
    struct bench bench;
    bool ok = bench_open(&bench, &trials, error) && check_baselines(&bench, error);
    bench_close(&bench);
    VEC(struct job *) jobs = {0};
    if (ok)
        dprintf(findings, "{\"started\": true}\n");
    trials.deadline = g_get_monotonic_time() + (int64_t)(plan->budget * G_USEC_PER_SEC);
    while (ok && jobs.count < MIN(repeater->jobs, plan->targets.count))
        VEC_PUSH(&jobs, job_start(try_lines, &trials, -1));
    VEC_EACH(job, &jobs)
        ok &= job_finish(*job, ok ? error : NULL) != NULL;
    VEC_FREE(&jobs);
    for (size_t i = 0; i < plan->origins.strings.count; i++) {
        names_clear(&trials.baselines[i].passed);
        g_free(trials.baselines[i].counts);
    }
    g_free(trials.baselines);
    g_mutex_clear(&trials.lock);
    return ok;
}
