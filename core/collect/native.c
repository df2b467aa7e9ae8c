#include "collect/native.h"

#include "collect/adapters/protocol.h"
#include "collect/attempt.h"
#include "collect/frameworks.h"
#include "collect/repeater.h"
#include "collect/schedule.h"
#include "formats/inputs.h"

enum {
    HARNESS_OUTPUT_LIMIT = 16 << 20,
    LINES_BEFORE_A_CRASH = 60
};

struct clock {
    struct attempt *attempt;
    double last_sign; // of life: the start of the test that is running
};

Spectrum *coverage_file_read(const char *path, const char *name, GError **error) {
    g_auto(input_vec) inputs = {0};
    if (!g_file_test(path, G_FILE_TEST_EXISTS) || !inputs_add(&inputs, path, error))
        return NULL;
    g_autoptr(Builder) builder = builder_new();
    g_autoptr(GPtrArray) warnings = strings_new();
    VEC_EACH(input, &inputs) {
        input->test_name = g_strdup(name);
        if (input->format->role == ROLE_COVERAGE &&
            !input_read(input, &(struct reading){.coverage = builder, .warnings = warnings}, error))
            return NULL;
    }
    Spectrum *spectrum = builder_finish(builder);
    VEC_EACH(run, &spectrum->runs)
        text_replace(&run->name, name);
    return spectrum;
}

static GStrv prepare_environment(const struct attempt *attempt) {
    static const char *const sanitizers[] = {"ASAN_OPTIONS", "UBSAN_OPTIONS", "MSAN_OPTIONS",
                                             "TSAN_OPTIONS"};
    GStrv environment = task_environment(attempt->session, attempt->task);
    environment_prepend(&environment, "LD_PRELOAD", attempt->session->library, ":");
    environment_set(&environment, "GCOV_PREFIX", "%s/live", attempt->folder);
    environment_set(&environment, PROTOCOL_FOLDER, "%s", attempt->folder);
    environment_set(&environment, COVERAGE_VARIABLE, "%s/coverage", attempt->folder);
    // A sanitizer's plain exit would save no counters.
    for (size_t i = 0; i < G_N_ELEMENTS(sanitizers); i++)
        environment_prepend(
            &environment, sanitizers[i],
            i == 0 ? "abort_on_error=1:verify_asan_link_order=0" : "abort_on_error=1", ":");
    if (attempt->task->kind != TASK_TEST)
        harnesses_export(attempt->harnesses, &environment);
    if (attempt->task->kind == TASK_SUITE)
        environment_set(&environment, PROTOCOL_CARRY_ON, "1");
    return environment;
}

static bool is_overdue(void *context, double seconds) {
    struct clock *clock = context;
    struct attempt *attempt = clock->attempt;
    if (attempt_follow(attempt))
        clock->last_sign = seconds;
    double limit = session_timeout(attempt->session, attempt->task->timeout);
    const struct program *last = attempt->programs.count ? VEC_LAST(&attempt->programs) : NULL;
    // Between its programs, `make check` may be compiling.
    if (attempt->task->builds && (!last || last->has_exited || last->signal))
        limit = MAX(limit, 10 * DEFAULT_TIMEOUT);
    return attempt->error || seconds - clock->last_sign > limit;
}

static char *describe_end(const struct attempt *attempt, const char *output, int signal,
                          const frame_vec *stack) {
    GString *text = g_string_new(output);
    if (signal && text->len > 0 && text->str[text->len - 1] != '\n')
        g_string_append_c(text, '\n');
    if (signal == PROTOCOL_TIMEOUT_SIGNAL)
        g_string_append_printf(text, "Timed out after %g s\n",
                               session_timeout(attempt->session, attempt->task->timeout));
    else if (signal)
        g_string_append_printf(text, "Ended by signal %d (%s)\n", signal, g_strsignal(signal));
    stack_describe(stack, text);
    return g_string_free(text, false);
}

static void warn_of_unreached(const struct attempt *attempt, const struct program *program,
                              const char *name) {
    uint32_t planned = program->planned ? program->planned : harness_count_cases(&program->stack);
    GPtrArray *warnings = recorder_warnings(attempt->session->recorder);
    uint32_t unreached = planned - program->cases;
    if (planned < program->cases)
        warn(warnings, "%s ended its program, so any cases after it were never reached.", name);
    else if (unreached > 0)
        warn(warnings, "%s ended its program, so %u case%s never reached.", name, unreached,
             unreached == 1 ? " was" : "s were");
}

// Records what a program did after its last result line, if that is a test. Says whether it failed.
static bool conclude_program(struct attempt *attempt, struct program *program,
                             const ProcessEnd *end, bool task_failed) {
    const char *crashed_case = harness_case_on(&program->stack);
    bool has_cases = program->cases > 0 || program->started || crashed_case;
    bool stopped_short = program->started || program->planned > program->cases ||
                         (!program->has_exited && (program->signal || task_failed));
    bool failed = has_cases
                      ? stopped_short || program->signal || (program->status && !program->failures)
                      : task_failed && (program->signal || program->status || !program->has_exited);
    if (has_cases ? !failed : attempt->task->kind != TASK_SUITE)
        return false;

    g_autofree char *command = command_text(program->arguments);
    g_autofree char *after_all =
        g_strconcat("the exit of ", path_base(program->arguments[0]), NULL);
    const char *own_name = program->started ? program->started : crashed_case;
    const char *name =
        has_cases ? attempt_name_case(attempt, program, stopped_short ? own_name : after_all)
                  : names_add_unique(&attempt->names, command);
    g_autoptr(Counters) counters = counters_new();
    bool is_whole = attempt_read_counters(attempt, counters, "%u.live", program->id) &&
                    !program->lost_counters && (program->signal || program->has_exited);
    g_autofree char *output =
        describe_end(attempt, last_lines(end->output->str, LINES_BEFORE_A_CRASH), program->signal,
                     &program->stack);
    task_record(attempt->session, attempt->task,
                (struct run){.name = (char *)name,
                             .verdict = failed ? VERDICT_FAILED : VERDICT_PASSED,
                             .output = failed ? output : NULL,
                             .has_coverage = is_whole});
    attempt_cover(attempt, has_cases && stopped_short ? program->before : NULL, counters,
                  &program->stack);
    if (failed)
        attempt_note_failure(attempt, program, name);
    if (has_cases && stopped_short)
        warn_of_unreached(attempt, program, name);
    return failed;
}

// Records the task as one test, with the counters of all its processes.
static void conclude_task(struct attempt *attempt, const ProcessEnd *end, enum verdict verdict) {
    g_autoptr(Counters) counters = counters_new();
    bool is_whole = attempt_read_counters(attempt, counters, "live");
    int signal = end->was_overdue ? PROTOCOL_TIMEOUT_SIGNAL : end->signal;
    bool was_killed = signal == SIGKILL || end->status == 128 + SIGKILL;
    const struct program *culprit = NULL;
    frame_vec stack = {0};
    VEC_EACH(program, &attempt->programs) {
        is_whole &= attempt_read_counters(attempt, counters, "%u.live", program->id) &&
                    !program->lost_counters;
        signal = signal ? signal : program->signal;
        was_killed &= !program->signal;
        culprit = culprit && (culprit->signal || culprit->status) ? culprit : program;
        VEC_EACH(frame, &program->stack)
            VEC_PUSH(&stack, *frame);
    }
    char *name = attempt->task->name;
    g_autofree char *path = g_build_filename(attempt->folder, "coverage", NULL);
    g_autoptr(GError) unreadable = NULL;
    g_autoptr(Spectrum) file = coverage_file_read(path, name, &unreadable);
    g_autofree char *ending = describe_end(attempt, end->output->str, signal, &stack);
    g_autofree char *output = g_strconcat(ending, unreadable ? unreadable->message : NULL, NULL);
    bool has_coverage =
        is_whole && !was_killed && !unreadable && (g_hash_table_size(counters) > 0 || file);
    // A shell's status for a missing program is also one that a program that ran may give.
    verdict = verdict == VERDICT_UNKNOWN && has_coverage && !attempt->task->builds ? VERDICT_FAILED
                                                                                   : verdict;
    task_record(attempt->session, attempt->task,
                (struct run){.name = name,
                             .verdict = verdict,
                             .output = output,
                             .has_coverage = has_coverage && verdict != VERDICT_UNKNOWN});
    Builder *builder = recorder_builder(attempt->session->recorder);
    attempt_cover(attempt, NULL, counters, &stack);
    if (file && builder_selected_run(builder))
        builder_absorb(builder, g_steal_pointer(&file), NULL, true);
    if (verdict == VERDICT_FAILED)
        attempt_note_failure(attempt, culprit, name);
    VEC_FREE(&stack);
}

static void conclude(struct attempt *attempt, ProcessEnd *end) {
    struct task *task = attempt->task;
    task->verdict = task_judge(task, end);
    VEC_EACH(program, &attempt->programs)
        stack_resolve(&program->stack);
    Recorder *recorder = attempt->session->recorder;
    recorder_lock(recorder);
    // In a suite, programs whose cases fail exit with 0, so its own failure has another cause.
    bool is_explained = attempt->failures.count > 0 && task->kind != TASK_SUITE;
    VEC_EACH(program, &attempt->programs)
        if (program->arguments)
            is_explained |=
                conclude_program(attempt, program, end, task->verdict == VERDICT_FAILED);
    attempt_share_output(attempt, end->output->str);
    bool has_tests = attempt->names.strings.count > 0;
    bool is_broken_build = task->builds && task->verdict == VERDICT_FAILED &&
                           output_has_compiler_error(end->output->str);
    if (is_broken_build || (has_tests && task->verdict == VERDICT_UNKNOWN))
        conclude_task(attempt, end, VERDICT_UNKNOWN);
    else if (!has_tests || (task->verdict == VERDICT_FAILED && !is_explained))
        conclude_task(attempt, end, task->verdict);
    recorder_set_open(recorder, task->name, false);
    recorder_unlock(recorder);
}

static bool perform(struct session *session, struct task *task, GError **error) {
    struct attempt attempt = {.session = session,
                              .task = task,
                              .harnesses = session->harnesses,
                              .folder = session_new_folder(session, error)};
    if (!attempt.folder)
        return false;
    attempt.events.path = g_build_filename(attempt.folder, "events", NULL);
    g_auto(GStrv) environment = prepare_environment(&attempt);
    g_auto(ProcessEnd) end = {0};
    struct clock clock = {.attempt = &attempt};
    bool is_watched = task->kind != TASK_TEST;
    bool ok = task_execute(session, task,
                           (struct process){.environment = environment,
                                            .pipe_variable = is_watched ? PROTOCOL_WATCH : NULL,
                                            .output_limit = is_watched ? HARNESS_OUTPUT_LIMIT : 0,
                                            .is_overdue = is_overdue,
                                            .context = &clock,
                                            .last_signal = PROTOCOL_TIMEOUT_SIGNAL},
                           &end, error);
    attempt_follow(&attempt);
    if (ok && !attempt.error)
        conclude(&attempt, &end);
    ok &= error_pass(ok ? error : NULL, &attempt.error);
    attempt_clear(&attempt);
    return ok;
}

bool native_run(struct session *session, task_vec *tasks, uint32_t jobs, GError **error) {
    g_autoptr(Harnesses) harnesses = session->harnesses = harnesses_new(session->recipe, error);
    return harnesses && frameworks_split(session, tasks, error) &&
           (session->repeat ? native_repeat(session, tasks->items, tasks->count, jobs, error)
                            : schedule_run(session, tasks, jobs, perform, error));
}
