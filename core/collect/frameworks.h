#pragma once

#include "collect/task.h"

// Replaces each task that is a GoogleTest, Catch2 or doctest program with a task for each of its
// tests.
bool frameworks_split(struct session *session, task_vec *tasks, GError **error);
