// Lists and reads the project's files, on disk and in commits, through submodules.
#include "repo/git.h"

#include "base/files.h"
#include "base/text.h"

#include <sys/stat.h>

// A plain folder may be a whole home folder, so only so much of it is searched.
enum {
    MAX_PLAIN_DEPTH = 16,
    MAX_PLAIN_ENTRIES = 50 * 1000
};

struct listing {
    Repo *repo;
    const char *prefix;
    GPtrArray *paths;
};

git_tree *tree_of_commit(git_repository *git, const git_oid *commit) {
    g_autoptr(git_commit) found = NULL;
    git_tree *tree = NULL;
    if (git_commit_lookup(&found, git, commit) == 0)
        git_commit_tree(&tree, found);
    return tree;
}

static void list_commit(const struct listing *listing, const git_oid *commit);
static void list_index(const struct listing *listing);

// `commit` is the submodule's, when a commit is being listed.
static void list_entry(const struct listing *listing, const char *path, unsigned mode,
                       const git_oid *commit) {
    if (mode != GIT_FILEMODE_COMMIT) {
        g_ptr_array_add(listing->paths, g_strconcat(listing->prefix, path, NULL));
        return;
    }
    g_autofree char *prefix = g_strconcat(listing->prefix, path, "/", NULL);
    struct listing inner = {
        .repo = repo_submodule(listing->repo, path), .prefix = prefix, .paths = listing->paths};
    if (inner.repo && commit)
        list_commit(&inner, commit);
    else if (inner.repo)
        list_index(&inner);
}

static int list_tree_entry(const char *folder, const git_tree_entry *entry, void *listing) {
    g_autofree char *path = g_strconcat(folder, git_tree_entry_name(entry), NULL);
    if (git_tree_entry_type(entry) != GIT_OBJECT_TREE)
        list_entry(listing, path, git_tree_entry_filemode(entry), git_tree_entry_id(entry));
    return 0;
}

static void list_commit(const struct listing *listing, const git_oid *commit) {
    g_autoptr(git_tree) tree = tree_of_commit(listing->repo->git, commit);
    if (tree)
        git_tree_walk(tree, GIT_TREEWALK_PRE, list_tree_entry, (void *)listing);
}

static void list_disk(const struct listing *listing) {
    g_autoptr(GPtrArray) files =
        files_below(listing->repo->root, MAX_PLAIN_DEPTH, MAX_PLAIN_ENTRIES);
    for (unsigned i = 0; i < files->len; i++)
        list_entry(listing, path_below(files->pdata[i], listing->repo->root), GIT_FILEMODE_BLOB,
                   NULL);
}

static void list_index(const struct listing *listing) {
    g_autoptr(git_index) index = NULL;
    if (!listing->repo->git || git_repository_index(&index, listing->repo->git) != 0 ||
        git_index_entrycount(index) == 0) {
        list_disk(listing);
        return;
    }
    const char *previous = "";
    for (size_t i = 0; i < git_index_entrycount(index); i++) {
        const git_index_entry *entry = git_index_get_byindex(index, i);
        // A file in conflict has an entry for each side.
        if (strcmp(entry->path, previous) != 0)
            list_entry(listing, entry->path, entry->mode, NULL);
        previous = entry->path;
    }
}

GPtrArray *repo_list_files(Repo *repo, const char *commit) {
    struct listing listing = {.repo = repo, .prefix = "", .paths = strings_new()};
    git_oid id;
    if (!commit)
        list_index(&listing);
    else if (find_commit(repo->git, commit, &id))
        list_commit(&listing, &id);
    return listing.paths;
}

// The submodule that one of the path's folders is, with the commit that `tree` records for it.
static Repo *find_submodule(Repo *repo, const git_tree *tree, struct owner *owner) {
    for (const char *slash = strchr(owner->path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(owner->path, (size_t)(slash - owner->path));
        g_autoptr(git_tree_entry) entry = NULL;
        if (git_tree_entry_bypath(&entry, tree, folder) != 0)
            return NULL;
        if (git_tree_entry_type(entry) != GIT_OBJECT_COMMIT)
            continue;
        Repo *submodule = repo_submodule(repo, folder);
        if (submodule)
            *owner = (struct owner){
                .git = submodule->git, .commit = *git_tree_entry_id(entry), .path = slash + 1};
        return submodule;
    }
    return NULL;
}

bool repo_find_owner(Repo *repo, const char *commit, const char *path, struct owner *owner) {
    *owner = (struct owner){.git = repo->git, .path = path};
    if (!find_commit(repo->git, commit, &owner->commit))
        return false;
    while (repo) {
        g_autoptr(git_tree) tree = tree_of_commit(owner->git, &owner->commit);
        if (!tree)
            return false;
        repo = find_submodule(repo, tree, owner);
        if (repo && strcmp(commit, REPO_HEAD) == 0)
            find_commit(repo->git, REPO_HEAD, &owner->commit);
    }
    return true;
}

Document *read_blob(git_repository *git, const git_oid *id) {
    g_autoptr(git_blob) blob = NULL;
    if (git_blob_lookup(&blob, git, id) != 0 || git_blob_rawsize(blob) > DOCUMENT_MAX_SIZE)
        return NULL;
    return document_new(git_blob_rawcontent(blob), git_blob_rawsize(blob));
}

Document *repo_read_committed(Repo *repo, const char *commit, const char *path) {
    struct owner owner;
    if (!repo_find_owner(repo, commit, path, &owner))
        return NULL;
    g_autoptr(git_tree) tree = tree_of_commit(owner.git, &owner.commit);
    g_autoptr(git_tree_entry) entry = NULL;
    if (git_tree_entry_bypath(&entry, tree, owner.path) != 0 ||
        git_tree_entry_filemode(entry) == GIT_FILEMODE_LINK)
        return NULL;
    return read_blob(owner.git, git_tree_entry_id(entry));
}

Document *repo_read_working(const char *root, const char *path) {
    g_autofree char *full = g_build_filename(root, path, NULL);
    g_autofree char *real = path_real(full);
    g_autofree char *bytes = NULL;
    size_t length = 0;
    struct stat status;
    if (!real || !path_below(real, root) || stat(real, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > DOCUMENT_MAX_SIZE || !g_file_get_contents(real, &bytes, &length, NULL))
        return NULL;
    return document_new(bytes, length);
}

char *document_blob_id(const Document *document) {
    git_oid id;
    libgit2_prepare();
    git_odb_hash(&id, document->text, document->length, GIT_OBJECT_BLOB);
    return g_strdup(git_oid_tostr_s(&id));
}

Document *repo_read_blob(Repo *repo, const char *blob_id) {
    git_oid id;
    return repo->git && strlen(blob_id) == GIT_OID_HEXSZ && git_oid_fromstr(&id, blob_id) == 0
               ? read_blob(repo->git, &id)
               : NULL;
}

bool repo_has_blob(Repo *repo, const char *blob_id) {
    git_oid id;
    g_autoptr(git_odb) objects = NULL;
    return repo->git && git_oid_fromstr(&id, blob_id) == 0 &&
           git_repository_odb(&objects, repo->git) == 0 &&
           git_odb_exists_ext(objects, &id, GIT_ODB_LOOKUP_NO_REFRESH);
}

char *repo_fingerprint(Repo *repo) {
    g_autoptr(GPtrArray) paths = repo_list_files(repo, NULL);
    git_status_options options = {.version = GIT_STATUS_OPTIONS_VERSION,
                                  .show = GIT_STATUS_SHOW_WORKDIR_ONLY,
                                  .flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED |
                                           GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS};
    g_autoptr(git_status_list) changes = NULL;
    if (repo->git && git_status_list_new(&changes, repo->git, &options) == 0)
        for (size_t i = 0; i < git_status_list_entrycount(changes); i++)
            g_ptr_array_add(
                paths, g_strdup(git_status_byindex(changes, i)->index_to_workdir->new_file.path));
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *path = g_build_filename(repo->root, paths->pdata[i], NULL);
        int64_t modified = file_modified(path);
        g_checksum_update(sum, (const guchar *)path, -1);
        g_checksum_update(sum, (const guchar *)&modified, sizeof modified);
    }
    return g_strdup(g_checksum_get_string(sum));
}
