#include "collect/task.h"

enum {
    STATUS_NOT_EXECUTABLE = 126,
    STATUS_NOT_FOUND = 127
};

struct task task_derive(const struct task *parent, const char *name) {
    return (struct task){.name = g_strdup(name),
                         .arguments = g_strdupv(parent->arguments),
                         .folder = g_strdup(parent->folder),
                         .environment = g_strdupv(parent->environment),
                         .timeout = parent->timeout,
                         .skip_status = parent->skip_status,
                         .fail_expressions = g_strdupv(parent->fail_expressions),
                         .skip_expressions = g_strdupv(parent->skip_expressions),
                         .after = g_strdupv(parent->after),
                         .locks = g_strdupv(parent->locks),
                         .fixtures_needed = g_strdupv(parent->fixtures_needed),
                         .is_serial = parent->is_serial};
}

void task_clear(struct task *task) {
    GStrv lists[] = {task->arguments,
                     task->environment,
                     task->pass_expressions,
                     task->fail_expressions,
                     task->skip_expressions,
                     task->after,
                     task->locks,
                     task->fixtures_needed,
                     task->fixtures_set_up,
                     task->fixtures_cleaned_up};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_free(task->name);
    g_free(task->folder);
}

void tasks_clear(task_vec *tasks) {
    VEC_EACH(task, tasks)
        task_clear(task);
    VEC_FREE(tasks);
}

GStrv task_environment(const struct session *session, const struct task *task) {
    return environment_with(session->environment, task->environment);
}

bool task_execute(const struct session *session, const struct task *task, struct process process,
                  ProcessEnd *end, GError **error) {
    process.arguments = process.arguments ? process.arguments : task->arguments;
    process.folder = task->folder;
    process.progress = session->progress;
    g_autoptr(GError) cause = NULL;
    if (process_run(&process, end, &cause) || error_is(cause, ERROR_CANCELLED))
        return error_pass(error, &cause);
    g_string_append(end->output, cause->message);
    end->status = STATUS_NOT_FOUND;
    return true;
}

static bool matches_any(char *const *expressions, const char *output) {
    for (; expressions && *expressions; expressions++)
        if (g_regex_match_simple(*expressions, output, G_REGEX_RAW | G_REGEX_DOTALL, 0))
            return true;
    return false;
}

enum verdict task_judge(const struct task *task, ProcessEnd *end) {
    const char *output = end->output->str;
    if (task->judge)
        return task->judge(task, end);
    if (end->was_overdue || end->signal)
        return task->may_crash && !end->was_overdue ? VERDICT_PASSED : VERDICT_FAILED;
    if ((task->skip_status && end->status == task->skip_status) ||
        matches_any(task->skip_expressions, output))
        return VERDICT_SKIPPED;
    if (end->status == STATUS_NOT_EXECUTABLE || end->status == STATUS_NOT_FOUND)
        return VERDICT_UNKNOWN;
    bool succeeded =
        (task->pass_expressions ? matches_any(task->pass_expressions, output) : end->status == 0) &&
        !matches_any(task->fail_expressions, output);
    return succeeded != task->should_fail ? VERDICT_PASSED : VERDICT_FAILED;
}

bool task_record(const struct session *session, struct task *task, struct run test) {
    test.origin = task->name;
    if (task->expected > 0)
        task->expected--;
    else if (session->progress)
        session->progress->total++;
    progress_advance(session->progress, 1, NULL);
    return recorder_add(session->recorder, task->is_helper ? NULL : &test);
}
