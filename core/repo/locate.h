// Finds the project's files behind the paths in coverage, which may come from a build folder, a
// package name, another machine or another system.
#pragma once

#include "repo/repo.h"

// Gives each of the normalised `paths` its path from the project's root, or keeps it when it is no
// file of the project. `commit` is the revision that the paths describe, or NULL for the working
// tree. Ambiguous paths are kept, with a warning.
GPtrArray *repo_locate(Repo *repo, const char *commit, char *const *paths, size_t count,
                       GPtrArray *warnings);

// Whether a path is in the system's or a toolchain's own headers and libraries.
bool path_is_system(const char *path);
