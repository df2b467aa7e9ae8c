#include "repo/blame.h"

#include "repo/git.h"

static int marks_partial_clone(const git_config_entry *entry, void *context) {
    return g_str_has_suffix(entry->name, ".promisor") ||
           g_str_equal(entry->name, "extensions.partialclone");
}

// In a partial clone libgit2 blames every line on the newest commit, and reports no error.
static bool has_whole_history(git_repository *git) {
    g_autoptr(git_config) config = NULL;
    return !git_repository_is_shallow(git) && git_repository_config_snapshot(&config, git) == 0 &&
           git_config_foreach(config, marks_partial_clone, NULL) == 0;
}

struct blame *repo_blame(Repo *repo, const char *commit, const char *path, uint32_t line) {
    struct owner owner;
    if (!repo_find_owner(repo, commit, path, &owner) || !has_whole_history(owner.git))
        return NULL;
    git_blame_options options = {.version = GIT_BLAME_OPTIONS_VERSION,
                                 .newest_commit = owner.commit,
                                 .min_line = line,
                                 .max_line = line};
    g_autoptr(git_blame) lines = NULL;
    g_autoptr(git_commit) found = NULL;
    const git_blame_hunk *hunk = git_blame_file(&lines, owner.git, owner.path, &options) == 0
                                     ? git_blame_get_hunk_byline(lines, line)
                                     : NULL;
    if (!hunk || git_commit_lookup(&found, owner.git, &hunk->final_commit_id) != 0)
        return NULL;
    struct blame *blame = g_new(struct blame, 1);
    const char *summary = git_commit_summary(found);
    *blame = (struct blame){
        .commit = g_strdup(git_oid_tostr_s(git_commit_id(found))),
        .author = g_strdup(git_commit_author(found)->name),
        .summary = g_strdup(summary ? summary : ""),
        .time = git_commit_author(found)->when.time,
    };
    return blame;
}

void blame_free(struct blame *blame) {
    if (!blame)
        return;
    g_free(blame->commit);
    g_free(blame->author);
    g_free(blame->summary);
    g_free(blame);
}
