#include "collect/harness.h"
#include "collect/repeater.h"
#include "collect/task.h"

struct tasks {
    struct session *session;
    struct task *items;
    Names names;
    atomic_bool has_sanitizer;
};

static bool is_overdue(void *repeat, double seconds) {
    return seconds > ((const struct repeat *)repeat)->timeout;
}

static void read_cases(const Harnesses *harnesses, const char *output, struct repeat *repeat) {
    g_autofree char *plain = text_plain_output(output);
    g_auto(Names) seen = {0};
    for (char *rest = plain, *line; (line = strsep(&rest, "\n"));) {
        struct case_line found = {0};
        if (harnesses_read(harnesses, line, &found) && found.verdict != VERDICT_UNKNOWN) {
            const char *name = names_add_unique(&seen, *found.name ? found.name : "case");
            repeat->failed += found.verdict == VERDICT_FAILED;
            if (found.verdict == VERDICT_PASSED)
                names_add(&repeat->passed, name);
        }
        g_free(found.name);
    }
}

static bool run(const struct repeater *repeater, struct repeat *repeat, GError **error) {
    struct tasks *tasks = repeater->context;
    uint32_t number = names_find(&tasks->names, repeat->origin);
    if (number == NONE || !tasks->items[number].arguments)
        return true;
    const struct task *task = &tasks->items[number];
    g_auto(GStrv) environment = task_environment(tasks->session, task);
    environment_set(&environment, SWITCHES_VARIABLE, "%s", repeat->switches);
    environment_set(&environment, "GCOV_PREFIX", "%s.counters", repeat->switches);
    // A sanitizer reserves terabytes as it starts, so it must keep the limit itself.
    bool has_sanitizer = tasks->has_sanitizer;
    g_auto(GStrv) command = NULL;
    g_autofree char *limit = g_strdup_printf("hard_rss_limit_mb=%d", MOST_MEGABYTES);
    environment_prepend(&environment, "ASAN_OPTIONS", limit, ":");
    if (!has_sanitizer) {
        words_add(&command, "prlimit");
        words_add(&command, "--data=%zu", (size_t)MOST_MEGABYTES << 20);
    }
    words_extend(&command, task->arguments);
    g_auto(ProcessEnd) end = {0};
    if (!task_execute(tasks->session, task,
                      (struct process){.arguments = command,
                                       .environment = environment,
                                       .is_overdue = is_overdue,
                                       .context = repeat},
                      &end, error))
        return false;
    if (!has_sanitizer && strstr(end.output->str, "Sanitizer failed to allocate")) {
        tasks->has_sanitizer = true;
        return run(repeater, repeat, error);
    }
    if (task->kind != TASK_TEST)
        read_cases(tasks->session->harnesses, end.output->str, repeat);
    if (task_judge(task, &end) == VERDICT_PASSED && repeat->failed == 0)
        names_add(&repeat->passed, WHOLE_ORIGIN);
    if (repeat->output)
        g_string_append(repeat->output, end.output->str);
    return true;
}

bool native_repeat(struct session *session, struct task *items, size_t count, uint32_t jobs,
                   GError **error) {
    struct tasks tasks = {session, items, {0}, false};
    struct repeater repeater = {session->recipe->jobs ? session->recipe->jobs : jobs, run, &tasks};
    bool ok = true;
    for (const struct task *task = items; task < items + count; task++) {
        const char *name = names_add_unique(&tasks.names, task->name);
        if (task->locks || task->is_serial || task->fixtures_needed)
            repeater.jobs = 1;
        if (task->fixtures_set_up && ok) {
            struct repeat set_up = {
                .origin = name, .switches = session->scratch, .timeout = DEFAULT_TIMEOUT};
            ok = run(&repeater, &set_up, error);
            names_clear(&set_up.passed);
        }
    }
    ok = ok && session->repeat(session, &repeater, error);
    names_clear(&tasks.names);
    return ok;
}
