#include "repo/git.h"

#include "base/files.h"

#include <pthread.h>
#include <string.h>

static void start_libgit2(void) {
    git_libgit2_init();
    // Neither changes how objects are stored, but libgit2 refuses extensions that it is not told
    // of.
    const char *extensions[] = {"worktreeconfig", "partialclone"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, G_N_ELEMENTS(extensions));
}

void libgit2_prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_libgit2);
}

char *repo_find_top(const char *folder) {
    for (char *top = path_real(folder); top;) {
        g_autofree char *marker = g_build_filename(top, ".git", NULL);
        g_autofree char *head = g_build_filename(marker, "HEAD", NULL);
        if (g_file_test(marker, G_FILE_TEST_IS_REGULAR) || g_file_test(head, G_FILE_TEST_EXISTS))
            return top;
        g_autofree char *child = top;
        top = strcmp(child, "/") == 0 ? NULL : g_path_get_dirname(child);
    }
    return NULL;
}

char *repo_find_root(const char *folder) {
    char *root = repo_find_top(folder);
    root = root ? root : path_real(folder);
    return root ? root : g_canonicalize_filename(folder, NULL);
}

// The root is where .git is, whatever core.worktree says: a stranger may have written that.
static Repo *open_top(char *top, GPtrArray *warnings) {
    Repo *repo = g_new0(Repo, 1);
    repo->root = top;
    libgit2_prepare();
    if (git_repository_open_ext(&repo->git, top, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) != 0 &&
        warnings)
        warn(warnings,
             "%s: carrying on without history, because the repository does not open (%s). If it is "
             "another user's and you trust it, add it to git's safe.directory.",
             top, git_error_last() ? git_error_last()->message : "no cause given");
    return repo;
}

Repo *repo_open(const char *folder, GPtrArray *warnings) {
    char *top = repo_find_top(folder);
    if (top)
        return open_top(top, warnings);
    Repo *repo = g_new0(Repo, 1);
    repo->root = repo_find_root(folder);
    return repo;
}

static void close_submodule(void *repo) {
    repo_close(repo);
}

Repo *repo_submodule(Repo *repo, const char *path) {
    if (!repo->submodules)
        repo->submodules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_submodule);
    Repo *submodule = g_hash_table_lookup(repo->submodules, path);
    if (!submodule) {
        g_autofree char *folder = g_build_filename(repo->root, path, NULL);
        g_autofree char *real = path_real(folder);
        if (!real || !path_below(real, repo->root))
            return NULL;
        submodule = open_top(g_steal_pointer(&real), NULL);
        g_hash_table_insert(repo->submodules, g_strdup(path), submodule);
    }
    return submodule->git ? submodule : NULL;
}

void repo_close(Repo *repo) {
    if (!repo)
        return;
    g_clear_pointer(&repo->submodules, g_hash_table_unref);
    git_repository_free(repo->git);
    g_free(repo->root);
    g_free(repo);
}

const char *repo_root(const Repo *repo) {
    return repo->root;
}

bool repo_is_git(const Repo *repo) {
    return repo->git != NULL;
}

char *repo_head_name(Repo *repo) {
    g_autoptr(git_reference) head = NULL;
    if (!repo->git || git_repository_head(&head, repo->git) != 0)
        return NULL;
    if (git_reference_is_branch(head))
        return g_strdup(git_reference_shorthand(head));
    return g_strndup(git_oid_tostr_s(git_reference_target(head)), REPO_SHORT_ID);
}

bool repo_is_dirty(Repo *repo) {
    git_status_options options = {.version = GIT_STATUS_OPTIONS_VERSION};
    g_autoptr(git_status_list) changes = NULL;
    return repo->git && git_status_list_new(&changes, repo->git, &options) == 0 &&
           git_status_list_entrycount(changes) > 0;
}

bool repo_would_track(Repo *repo, const char *path) {
    int ignored = 0;
    return repo->git && git_ignore_path_is_ignored(&ignored, repo->git, path) == 0 && !ignored;
}

bool find_commit(git_repository *git, const char *revision, git_oid *commit) {
    g_autoptr(git_object) named = NULL;
    g_autoptr(git_object) peeled = NULL;
    if (!git || git_revparse_single(&named, git, revision) != 0 ||
        git_object_peel(&peeled, named, GIT_OBJECT_COMMIT) != 0)
        return false;
    *commit = *git_object_id(peeled);
    return true;
}

char *repo_resolve(Repo *repo, const char *revision, GError **error) {
    git_oid commit;
    if (find_commit(repo->git, revision, &commit))
        return g_strdup(git_oid_tostr_s(&commit));
    if (repo->git)
        fail(error, "%s: has no commit \"%s\". Check the name, or fetch it first.", repo->root,
             revision);
    else
        fail(error, "%s: is not a git repository, so it has no revision \"%s\".", repo->root,
             revision);
    return NULL;
}

char *repo_head_at(Repo *repo, int64_t time) {
    g_autoptr(git_reflog) moves = NULL;
    if (!repo->git || git_reflog_read(&moves, repo->git, "HEAD") != 0)
        return NULL;
    for (size_t i = 0; i < git_reflog_entrycount(moves); i++) {
        const git_reflog_entry *move = git_reflog_entry_byindex(moves, i);
        if (git_reflog_entry_committer(move)->when.time <= time / 1000000000)
            return g_strdup(git_oid_tostr_s(git_reflog_entry_id_new(move)));
    }
    return NULL;
}
