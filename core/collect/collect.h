// Builds a project, runs its tests, and keeps their coverage in its store.
#pragma once

#include "base/progress.h"
#include "collect/recipe.h"

struct collection {
    const char *root;
    Recipe recipe; // complete
    bool only_failed;
    bool anew;                   // do not resume an interrupted run
    uint32_t shard, shard_count; // from 1; both 0 for the whole suite
};

// Returns the path of the run file. Until then, and after an interruption, what has been recorded
// is in the file that collection_partial_path names.
char *collection_run(const struct collection *collection, struct progress *progress,
                     GError **error);

char *collection_partial_path(const struct collection *collection);
