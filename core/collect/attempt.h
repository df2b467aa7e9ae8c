// One run of a task with the preloaded library. cases.c follows it while it runs, and native.c
// starts it and draws the conclusions.
#pragma once

#include "base/tail.h"
#include "collect/harness.h"
#include "collect/task.h"

// A process that logged events.
struct program {
    uint32_t id;
    GStrv arguments; // NULL unless its output is watched
    char *folder;
    char *label;   // goes before its cases' names, once it has any
    char *started; // the case under way, if the harness says
    uint32_t snapshots, cases, failures, planned;
    Counters *before; // as they stood after the last case
    frame_vec stack;
    int signal, status;
    bool has_exited, lost_counters;
};

struct failed_case {
    char *name, *line;
    char *stack; // described, or empty
    bool details_follow;
};

struct attempt {
    struct session *session;
    struct task *task;
    const Harnesses *harnesses;
    char *folder;
    Tail events;
    VEC(struct program) programs;
    VEC(struct failed_case) failures;
    Names names;
    size_t case_count;
    GError *error;
};

// Takes in new events and records the cases that have ended. Says whether a case or program did.
bool attempt_follow(struct attempt *attempt);

// The name under which a program's case is recorded.
const char *attempt_name_case(struct attempt *attempt, struct program *program, const char *name);

// Adds the counters in a subfolder, and deletes it. False when they are not whole. Both need the
// recorder's lock.
bool attempt_read_counters(struct attempt *attempt, Counters *counters, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void attempt_cover(struct attempt *attempt, Counters *before, Counters *after,
                   const frame_vec *stack);

// Remembers how to debug a failing test. `program` may be NULL.
void attempt_note_failure(const struct attempt *attempt, const struct program *program,
                          const char *name);

// Gives each failed case its part of the output.
void attempt_share_output(const struct attempt *attempt, const char *output);

void attempt_clear(struct attempt *attempt);
