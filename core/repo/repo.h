// The project: a git repository with its submodules, or a plain folder. Nothing here runs the
// repository's code or reads a file outside it. A Repo belongs to one thread at a time.
#pragma once

#include "base/document.h"
#include "base/error.h"

// As a revision, this means each submodule's own HEAD too.
#define REPO_HEAD "HEAD"

enum {
    REPO_SHORT_ID = 7
};

typedef struct repo Repo;

// The nearest folder, from `folder` upwards, that has a .git; NULL when there is none.
char *repo_find_top(const char *folder);

// The root that repo_open would choose. Neither starts libgit2, which takes milliseconds.
char *repo_find_root(const char *folder);

// Finds the repository above `folder`. Without one, `folder` itself is the project. `warnings`,
// unless NULL, hears of a repository that cannot be opened.
Repo *repo_open(const char *folder, GPtrArray *warnings);
void repo_close(Repo *repo);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repo, repo_close)

// Absolute, with links resolved.
const char *repo_root(const Repo *repo);
bool repo_is_git(const Repo *repo);

// The branch, or a short commit id; NULL without git.
char *repo_head_name(Repo *repo);

// Whether a tracked file differs from HEAD.
bool repo_is_dirty(Repo *repo);

// Whether git would take the path: there is a repository, and it does not ignore it.
bool repo_would_track(Repo *repo, const char *path);

// The full id of the commit that `revision` names.
char *repo_resolve(Repo *repo, const char *revision, GError **error);

// The commit that HEAD was at, at a time in nanoseconds; NULL when that is unknown.
char *repo_head_at(Repo *repo, int64_t time);

// The paths in a commit or, with NULL, the tracked ones. A plain folder lists what is on disk.
GPtrArray *repo_list_files(Repo *repo, const char *commit);

// A file as a commit has it; NULL when it has none.
Document *repo_read_committed(Repo *repo, const char *commit, const char *path);

// A file on disk; NULL when it is missing, too large or leads out of `root`. For any thread.
Document *repo_read_working(const char *root, const char *path);

// The id that git would give the document's text.
char *document_blob_id(const Document *document);

// NULL when the repository has no such blob.
Document *repo_read_blob(Repo *repo, const char *blob_id);
bool repo_has_blob(Repo *repo, const char *blob_id);

// Changes whenever a file does that git tracks or would track.
char *repo_fingerprint(Repo *repo);
