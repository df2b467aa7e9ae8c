// The experiments themselves. This runs inside the confinement, on the copy of the project.
#pragma once

#include "collect/repeater.h"
#include "probe/rewriting.h"

// Builds the copy and tries the changes. It appends a line of JSON to the descriptor for each
// finding, and {"started": true} when the budget starts.
bool trials_perform(const char *plan_path, int findings, GError **error);

// Tries the changes on a build that has them.
bool trials_run(const Plan *plan, const Rewriting *rewriting, struct session *session,
                const struct repeater *repeater, int findings, GError **error);
