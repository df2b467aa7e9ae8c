// Lines are handed from each commit to the parents that have them too, newest commit first. Those
// that no parent has came in with it.
#include "repo/lineage.h"

#include "base/files.h"
#include "base/text.h"
#include "repo/git.h"
#include "repo/line_map.h"

// Only recent changes are evidence, so the search ends after so many.
enum {
    MOST_CHANGES = 300,
    MOST_COMMITS = 5000,
    MOST_RENAME_CANDIDATES = 200,
};

struct tracked {
    uint32_t number; // of its origin
    uint32_t line;
};

struct version_at {
    git_commit *commit;
    const char *path;
    git_oid blob;
    Document *text; // once it has been needed
    VEC(struct tracked) lines;
};

struct search {
    git_repository *git;
    VEC(struct version_at) waiting;
    struct origin *origins;
    uint32_t changes;
};

static bool find_blob(git_commit *commit, const char *path, git_oid *blob) {
    g_autoptr(git_tree) tree = NULL;
    g_autoptr(git_tree_entry) entry = NULL;
    if (git_commit_tree(&tree, commit) != 0 || git_tree_entry_bypath(&entry, tree, path) != 0 ||
        git_tree_entry_type(entry) != GIT_OBJECT_BLOB)
        return false;
    *blob = *git_tree_entry_id(entry);
    return true;
}

// The file's path in the parent, interned, and its blob; NULL if it is new.
static const char *find_earlier(git_commit *parent, git_commit *commit, const char *path,
                                git_oid *blob) {
    if (find_blob(parent, path, blob))
        return path;
    g_autoptr(git_tree) old = NULL;
    g_autoptr(git_tree) new = NULL;
    g_autoptr(git_diff) diff = NULL;
    git_diff_find_options options = {.version = GIT_DIFF_FIND_OPTIONS_VERSION,
                                     .flags = GIT_DIFF_FIND_RENAMES,
                                     .rename_limit = MOST_RENAME_CANDIDATES};
    if (git_commit_tree(&old, parent) != 0 || git_commit_tree(&new, commit) != 0 ||
        git_diff_tree_to_tree(&diff, git_commit_owner(commit), old, new, NULL) != 0 ||
        git_diff_find_similar(diff, &options) != 0)
        return NULL;
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        if (delta->status == GIT_DELTA_RENAMED && strcmp(delta->new_file.path, path) == 0) {
            *blob = delta->old_file.id;
            return g_intern_string(delta->old_file.path);
        }
    }
    return NULL;
}

static void version_clear(struct version_at *version) {
    git_commit_free(version->commit);
    document_unref(version->text);
    VEC_FREE(&version->lines);
}

static void wait_for_turn(struct search *search, struct version_at version) {
    VEC_EACH(other, &search->waiting)
        if (other->path == version.path &&
            git_oid_equal(git_commit_id(other->commit), git_commit_id(version.commit))) {
            VEC_EACH(line, &version.lines)
                VEC_PUSH(&other->lines, *line);
            version.lines.count = 0;
        }
    if (version.lines.count > 0)
        VEC_PUSH(&search->waiting, version);
    else
        version_clear(&version);
}

// Moves to the parent the lines that it has too. False when history is cut off there.
static bool hand_over(struct search *search, struct version_at *version, unsigned number) {
    struct version_at parent = {0};
    if (git_commit_parent(&parent.commit, version->commit, number) != 0)
        return false;
    parent.path = find_earlier(parent.commit, version->commit, version->path, &parent.blob);
    line_map map = {0};
    bool is_same = parent.path && git_oid_equal(&parent.blob, &version->blob);
    if (is_same && version->text)
        parent.text = document_ref(version->text);
    if (parent.path && !is_same) {
        version->text = version->text ? version->text : read_blob(search->git, &version->blob);
        if (!version->text || !(parent.text = read_blob(search->git, &parent.blob))) {
            version_clear(&parent);
            return false;
        }
        map = line_map_ignoring_space(parent.text, version->text);
        search->changes++;
    }
    size_t kept = 0;
    VEC_EACH(tracked, &version->lines) {
        bool changed = false;
        uint32_t line = line_map_follow(&map, VERSION_NEW, tracked->line, &changed);
        if (changed || !parent.path)
            version->lines.items[kept++] = *tracked;
        else
            VEC_PUSH(&parent.lines, (struct tracked){tracked->number, line});
    }
    version->lines.count = kept;
    VEC_FREE(&map);
    if (parent.lines.count > 0)
        wait_for_turn(search, parent);
    else
        version_clear(&parent);
    return true;
}

static void visit_newest(struct search *search) {
    struct version_at *newest = search->waiting.items;
    VEC_EACH(other, &search->waiting)
        if (git_commit_time(other->commit) > git_commit_time(newest->commit))
            newest = other;
    struct version_at version = *newest;
    *newest = search->waiting.items[--search->waiting.count];
    bool is_known = true;
    for (unsigned i = 0; i < git_commit_parentcount(version.commit) && version.lines.count > 0; i++)
        is_known &= hand_over(search, &version, i);
    for (size_t i = 0; is_known && i < version.lines.count; i++) {
        struct origin *origin = &search->origins[version.lines.items[i].number];
        *origin = (struct origin){.path = version.path,
                                  .line = version.lines.items[i].line,
                                  .time = git_commit_time(version.commit)};
        git_oid_tostr(origin->commit, COMMIT_ID_SIZE, git_commit_id(version.commit));
    }
    version_clear(&version);
}

// Each row of the cache is "line time line-then commit path", with 0 and - for one that is too old.
static void read_cache(const char *text, const index_vec *lines, struct origin *origins,
                       bool *is_cached) {
    g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
    for (char **row = rows; *row; row++) {
        g_auto(GStrv) fields = g_strsplit(*row, " ", 5);
        uint32_t line =
            g_strv_length(fields) == 5 ? (uint32_t)g_ascii_strtoull(fields[0], NULL, 10) : 0;
        for (size_t i = 0; line && i < lines->count; i++)
            if (lines->items[i] == line) {
                origins[i] =
                    (struct origin){.path = g_intern_string(fields[4]),
                                    .line = (uint32_t)g_ascii_strtoull(fields[2], NULL, 10),
                                    .time = g_ascii_strtoll(fields[1], NULL, 10)};
                g_strlcpy(origins[i].commit, *fields[3] == '-' ? "" : fields[3], COMMIT_ID_SIZE);
                is_cached[i] = true;
            }
    }
}

static char *cache_path(const struct owner *owner) {
    g_autofree char *key = g_strdup_printf("%s %d %s", git_oid_tostr_s(&owner->commit),
                                           git_repository_is_shallow(owner->git), owner->path);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    return g_build_filename(g_get_user_cache_dir(), "hotline", "blame", name, NULL);
}

bool repo_trace_lines(Repo *repo, const char *commit, const char *path, const index_vec *lines,
                      struct origin *origins, struct progress *progress) {
    struct owner owner;
    struct version_at start = {0};
    memset(origins, 0, lines->count * sizeof *origins);
    if (!repo_find_owner(repo, commit, path, &owner) ||
        git_commit_lookup(&start.commit, owner.git, &owner.commit) != 0)
        return true;
    g_autofree char *cache = cache_path(&owner);
    g_autofree char *cached = NULL;
    g_autofree bool *is_cached = g_new0(bool, lines->count + 1);
    if (g_file_get_contents(cache, &cached, NULL, NULL))
        read_cache(cached, lines, origins, is_cached);
    start.path = g_intern_string(owner.path);
    bool exists = find_blob(start.commit, start.path, &start.blob);
    for (uint32_t i = 0; exists && i < lines->count; i++)
        if (!is_cached[i])
            VEC_PUSH(&start.lines, (struct tracked){i, lines->items[i]});
    bool has_news = start.lines.count > 0;
    struct search search = {owner.git, .origins = origins};
    wait_for_turn(&search, start);
    for (int visits = 0; search.waiting.count > 0 && visits < MOST_COMMITS &&
                         search.changes < MOST_CHANGES && progress_advance(progress, 0, NULL);
         visits++)
        visit_newest(&search);
    VEC_EACH(version, &search.waiting)
        version_clear(version);
    VEC_FREE(&search.waiting);
    if (!progress_advance(progress, 0, NULL) || !has_news)
        return !has_news;

    g_autoptr(GString) text = g_string_new(cached);
    for (size_t i = 0; i < lines->count; i++)
        if (!is_cached[i])
            g_string_append_printf(text, "%u %" G_GINT64_FORMAT " %u %s %s\n", lines->items[i],
                                   origins[i].time, origins[i].line,
                                   *origins[i].commit ? origins[i].commit : "-",
                                   origins[i].path ? origins[i].path : "-");
    g_autofree char *folder = g_path_get_dirname(cache);
    if (folder_create(folder, NULL))
        file_put(cache, text->str, text->len, 0600, NULL);
    return true;
}

static char *patch_of(const Document *old, const Document *new) {
    git_patch *patch = NULL;
    git_buf buffer = {0};
    git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                .flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC,
                                .context_lines = 3};
    if (new &&git_patch_from_buffers(&patch, old ? old->text : "", old ? old->length : 0, "a",
                                     new->text, new->length, "a", &options) == 0)
        git_patch_to_buf(&buffer, patch);
    const char *hunks = buffer.ptr ? strstr(buffer.ptr, "\n@@") : NULL;
    char *text = g_strdup(hunks ? hunks + 1 : "");
    git_buf_dispose(&buffer);
    git_patch_free(patch);
    return text;
}

struct commit_note repo_describe_origin(Repo *repo, const char *commit, const char *path,
                                        const struct origin *origin, const Document *text) {
    if (!origin) {
        g_autoptr(Document) committed = repo_read_committed(repo, commit, path);
        return (struct commit_note){g_strdup(""), g_strdup("Not yet committed"), 0,
                                    patch_of(committed, text)};
    }
    struct owner owner;
    git_oid id;
    g_autoptr(git_commit) found = NULL;
    g_autoptr(git_commit) parent = NULL;
    if (!repo_find_owner(repo, commit, path, &owner) || git_oid_fromstr(&id, origin->commit) != 0 ||
        git_commit_lookup(&found, owner.git, &id) != 0)
        return (struct commit_note){g_strdup(""), g_strdup(""), 0, g_strdup("")};
    g_autoptr(Document) new =
        find_blob(found, origin->path, &id) ? read_blob(owner.git, &id) : NULL;
    g_autoptr(Document) old =
        git_commit_parent(&parent, found, 0) == 0 && find_earlier(parent, found, origin->path, &id)
            ? read_blob(owner.git, &id)
            : NULL;
    const char *summary = git_commit_summary(found);
    return (struct commit_note){g_strdup(git_commit_author(found)->name),
                                g_strdup(summary ? summary : ""),
                                git_commit_author(found)->when.time, patch_of(old, new)};
}

void commit_note_clear(struct commit_note *note) {
    g_free(note->author);
    g_free(note->summary);
    g_free(note->patch);
}

GPtrArray *repo_changed_files(Repo *repo, const char *since, const char *commit) {
    GPtrArray *paths = strings_new();
    git_oid id;
    g_autoptr(git_tree) old =
        find_commit(repo->git, since, &id) ? tree_of_commit(repo->git, &id) : NULL;
    g_autoptr(git_tree) new =
        commit &&find_commit(repo->git, commit, &id) ? tree_of_commit(repo->git, &id) : NULL;
    g_autoptr(git_diff) diff = NULL;
    git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                .ignore_submodules = GIT_SUBMODULE_IGNORE_ALL};
    if (old && (new ? git_diff_tree_to_tree(&diff, repo->git, old, new, &options)
                    : git_diff_tree_to_workdir_with_index(&diff, repo->git, old, &options)) == 0)
        for (size_t i = 0; i < git_diff_num_deltas(diff); i++)
            g_ptr_array_add(paths, g_strdup(git_diff_get_delta(diff, i)->new_file.path));
    return paths;
}

bool repo_descends_from(Repo *repo, const char *commit, const char *ancestor) {
    git_oid later;
    git_oid earlier;
    return find_commit(repo->git, commit, &later) && find_commit(repo->git, ancestor, &earlier) &&
           (git_oid_equal(&later, &earlier) ||
            git_graph_descendant_of(repo->git, &later, &earlier) == 1);
}
