#pragma once

#include "repo/repo.h"

struct blame {
    char *commit, *author, *summary;
    int64_t time; // seconds since the epoch
};

// The commit that last changed a line of the file as `commit` has it. NULL when history cannot
// say, as in a shallow or partial clone. This can take seconds, and cannot be cancelled.
struct blame *repo_blame(Repo *repo, const char *commit, const char *path, uint32_t line);

void blame_free(struct blame *blame);
