// A value that the first thread to ask for it works out, while any others wait.
#pragma once

#include "base/job.h"

// A zeroed one is empty.
struct memo {
    GMutex lock;
    void *value;
    GDestroyNotify destroy;
};

// NULL when the work fails, as it does when cancelled. The next call then tries again.
static inline void *memo_get(const struct memo *shared, job_work *work, GDestroyNotify destroy,
                             const void *context, struct progress *progress, GError **error) {
    struct memo *memo = (struct memo *)shared;
    g_mutex_lock(&memo->lock);
    if (!memo->value) {
        memo->value = work((void *)context, progress, error);
        memo->destroy = destroy;
    }
    void *value = memo->value;
    g_mutex_unlock(&memo->lock);
    return value;
}

static inline void memo_clear(struct memo *memo) {
    if (memo->value)
        memo->destroy(memo->value);
    g_mutex_clear(&memo->lock);
}
