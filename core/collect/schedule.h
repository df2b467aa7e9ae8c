#pragma once

#include "collect/task.h"

// Runs a task, records its tests and sets its verdict. It is called on several threads.
typedef bool task_performer(struct session *session, struct task *task, GError **error);

// Performs the tasks of this shard that are still to do, earlier failures first, and then the
// failing ones again, one at a time. `jobs` is the project's own parallelism.
bool schedule_run(struct session *session, task_vec *tasks, uint32_t jobs, task_performer *perform,
                  GError **error);
