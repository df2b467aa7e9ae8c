// How far long work has come, and whether to stop. Any thread may use it; NULL means unwatched.
#pragma once

#include "base/error.h"

#include <stdatomic.h>
#include <stdint.h>

struct progress {
    _Atomic(const char *) stage; // a static string
    _Atomic uint64_t done, total;
    _Atomic int64_t started; // monotonic microseconds
    atomic_bool cancelled;
};

void progress_begin(struct progress *progress, const char *stage, uint64_t total);

// Returns false, with ERROR_CANCELLED, once the work should stop.
bool progress_advance(struct progress *progress, uint64_t amount, GError **error);

// From 0 to 1.
double progress_fraction(const struct progress *progress);

// "Reading coverage 40%, 12 s left".
char *progress_describe(const struct progress *progress);
