// What the files of this folder share about libgit2.
#pragma once

#include "repo/repo.h"

#include <git2.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blame, git_blame_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_odb, git_odb_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reflog, git_reflog_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_status_list, git_status_list_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)

struct repo {
    char *root;
    git_repository *git;    // NULL for a plain folder
    GHashTable *submodules; // opened so far, by path
};

// Call before any use of libgit2.
void libgit2_prepare(void);

// Where a path really lives: in the repository or one of its submodules, at which commit.
struct owner {
    git_repository *git;
    git_oid commit;
    const char *path; // the end of the path asked for
};

bool repo_find_owner(Repo *repo, const char *commit, const char *path, struct owner *owner);

// NULL when the submodule is not checked out.
Repo *repo_submodule(Repo *repo, const char *path);

git_tree *tree_of_commit(git_repository *git, const git_oid *commit);
bool find_commit(git_repository *git, const char *revision, git_oid *commit);
Document *read_blob(git_repository *git, const git_oid *id); // NULL when missing or too large
