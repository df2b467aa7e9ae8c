// Turns folders of .gcda files into rows. Each .gcno file is read once.
#pragma once

#include "collect/stack.h"
#include "spectrum/builder.h"

typedef struct gcov Gcov;

// Arc counters, by object.
typedef GHashTable Counters;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Counters, g_hash_table_unref)

// A source file that was changed after its object was built, and before `started` (nanoseconds),
// is refused as stale. 0 allows it.
Gcov *gcov_new(Builder *builder, int64_t started);
void gcov_free(Gcov *gcov);

Counters *counters_new(void);

// Adds the files that programs wrote with this GCOV_PREFIX. A folder that is not there has none.
// Sets `*is_cut_off` when a program was killed while it wrote them.
bool gcov_read(Gcov *gcov, const char *prefix, Counters *counters, bool *is_cut_off,
               GError **error);

// Covers, in the builder's selected run, what ran between two readings. `before` may be NULL. The
// functions on the stack did not finish.
bool gcov_cover(Gcov *gcov, Counters *before, Counters *after, const frame_vec *stack,
                GError **error);
