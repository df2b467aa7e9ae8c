// Work on a thread of its own, which the owner follows, cancels and collects.
#pragma once

#include "base/progress.h"

// Returns the result, or NULL and an error.
typedef void *job_work(void *context, struct progress *progress, GError **error);

struct job;

// Writes to the eventfd `wake` when the work has ended, unless that is -1.
struct job *job_start(job_work *work, void *context, int wake);

struct progress *job_progress(struct job *job);
bool job_has_ended(const struct job *job);
void job_cancel(struct job *job);

// Waits for the work, frees the job and returns the result.
void *job_finish(struct job *job, GError **error);
