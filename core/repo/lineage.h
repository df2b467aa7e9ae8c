// Blames chosen lines, ignoring white space and following renames. libgit2's own blame cannot be
// cancelled or bounded, and takes seconds on a long history.
#pragma once

#include "base/progress.h"
#include "base/vec.h"
#include "repo/repo.h"

enum {
    COMMIT_ID_SIZE = 41
};

// The commit that last changed a line, and where the line was then.
struct origin {
    char commit[COMMIT_ID_SIZE]; // empty when it is older than the search or the clone reaches
    const char *path;            // interned
    uint32_t line;
    int64_t time;
};

// Fills an origin for each of the lines of the file as `commit` has it. Answers are kept in the
// user's cache. False when cancelled.
bool repo_trace_lines(Repo *repo, const char *commit, const char *path, const index_vec *lines,
                      struct origin *origins, struct progress *progress);

struct commit_note {
    char *author, *summary;
    int64_t time;
    char *patch; // of the file, in unified form from its first hunk
};

// `path` is the file's now, which says which submodule the commit is in. Without an origin, it
// describes the changes from `commit` to `text`.
struct commit_note repo_describe_origin(Repo *repo, const char *commit, const char *path,
                                        const struct origin *origin, const Document *text);
void commit_note_clear(struct commit_note *note);

// The tracked files that differ between `since` and `commit` or, with NULL, the working tree.
GPtrArray *repo_changed_files(Repo *repo, const char *since, const char *commit);

// Whether `commit` has `ancestor` in its history, or is it.
bool repo_descends_from(Repo *repo, const char *commit, const char *ancestor);
