// A task is one process to run: a test, or a program with many cases.
#pragma once

#include "collect/session.h"

enum task_kind {
    TASK_TEST,    // one test, whatever it prints
    TASK_PROGRAM, // one test, or one for each result line that it prints
    TASK_SUITE,   // likewise for each measured program that it starts
};

struct task {
    char *name;
    enum task_kind kind;
    GStrv arguments; // NULL when the runner knows that it cannot run
    char *folder;
    GStrv environment; // changes, as NAME=value
    double timeout;    // the project's, or 0

    bool builds; // it may compile things too

    // Its verdict. Expressions are matched against the output.
    bool is_disabled, should_fail;
    bool may_crash;  // as its way to fail
    int skip_status; // 0 for none
    GStrv pass_expressions, fail_expressions, skip_expressions;
    // Unless NULL, gives the verdict instead, and may replace the output.
    enum verdict (*judge)(const struct task *task, ProcessEnd *end);

    // Its turn.
    GStrv after; // names of tasks
    GStrv locks;
    GStrv fixtures_needed, fixtures_set_up, fixtures_cleaned_up;
    bool is_serial;

    // Kept by the schedule.
    bool is_only_one;  // so its cases' names need not say whose they are
    bool is_helper;    // runs for another task's sake, and is not recorded
    uint32_t expected; // tests still to come, as far as is known
    enum verdict verdict;
};

typedef VEC(struct task) task_vec;

// A copy of how it runs and when, under another name.
struct task task_derive(const struct task *parent, const char *name);

void task_clear(struct task *task);
void tasks_clear(task_vec *tasks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(task_vec, tasks_clear)

// The session's, with the task's changes.
GStrv task_environment(const struct session *session, const struct task *task);

// Never leaves `end` without output: a program that cannot start gets the shell's status for that.
// False only when cancelled.
bool task_execute(const struct session *session, const struct task *task, struct process process,
                  ProcessEnd *end, GError **error);

// VERDICT_UNKNOWN when it could not run.
enum verdict task_judge(const struct task *task, ProcessEnd *end);

// recorder_add for one of the task's tests, which also counts as progress.
bool task_record(const struct session *session, struct task *task, struct run test);
