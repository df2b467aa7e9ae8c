// A path and a project file that end alike suggest a move: "/ci/job/src/a.c" and "src/a.c" suggest
// that "/ci/job/" there is "" here. Paths vote for moves, so that one chance likeness of names
// does not put a stranger's coverage on the project's file.
#include "repo/locate.h"

#include "base/files.h"
#include "base/names.h"
#include "base/text.h"

// With more files than this that end alike, a path is ambiguous whatever the votes.
enum {
    MAX_CANDIDATES = 64
};

struct lookup {
    const char *path;
    char *located;
    const GPtrArray *candidates; // the project's files that share the longest ending with it
    size_t ending;               // that ending's length
};

struct locator {
    Repo *repo;
    GHashTable *by_ending; // in lower case: Windows does not keep it
    GHashTable *votes;     // by move
};

bool path_is_system(const char *path) {
    static const char *const roots[] = {
        "/usr/include", "/usr/lib/gcc",       "/usr/local/include",     "/usr/lib64",
        "/rustc",       "/Library/Developer", "/Applications/Xcode.app"};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
        if (path_below(path, roots[i]))
            return true;
    return path[0] == '/' &&
           (g_str_has_prefix(path, "/usr/lib/llvm") || strstr(path, "/include/c++/"));
}

static const char *next_ending(const char *path) {
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : NULL;
}

static char *move_key(const char *there, size_t there_length, const char *here,
                      size_t here_length) {
    return g_strdup_printf("%.*s\n%.*s", (int)there_length, there, (int)here_length, here);
}

static char *move_of(const struct lookup *lookup, const char *file, size_t there_length) {
    return move_key(lookup->path, there_length, file, strlen(file) - lookup->ending);
}

static unsigned votes_for(const struct locator *locator, const struct lookup *lookup,
                          const char *file, size_t there_length) {
    g_autofree char *key = move_of(lookup, file, there_length);
    return GPOINTER_TO_UINT(g_hash_table_lookup(locator->votes, key));
}

static void vote(struct locator *locator, char *move) {
    unsigned votes = GPOINTER_TO_UINT(g_hash_table_lookup(locator->votes, move));
    g_hash_table_insert(locator->votes, move, GUINT_TO_POINTER(votes + 1));
}

// A file that is here under that very name, as it is when the coverage was recorded here.
static char *locate_directly(const Repo *repo, const char *path) {
    g_autofree char *full =
        path[0] == '/' ? g_strdup(path) : g_build_filename(repo_root(repo), path, NULL);
    g_autofree char *real = g_file_test(full, G_FILE_TEST_IS_REGULAR) ? path_real(full) : NULL;
    const char *inside = real ? path_below(real, repo_root(repo)) : NULL;
    if (!inside && path[0] == '/')
        inside = path_below(path, repo_root(repo));
    return g_strdup(inside);
}

static void index_files(struct locator *locator, const GPtrArray *files,
                        const struct names *wanted) {
    for (unsigned i = 0; i < files->len; i++) {
        g_autofree char *lower = g_ascii_strdown(files->pdata[i], -1);
        if (names_find(wanted, path_base(lower)) == NONE)
            continue;
        for (const char *ending = lower; ending; ending = next_ending(ending)) {
            GPtrArray *alike = g_hash_table_lookup(locator->by_ending, ending);
            if (!alike)
                g_hash_table_insert(locator->by_ending, g_strdup(ending),
                                    alike = g_ptr_array_new());
            g_ptr_array_add(alike, files->pdata[i]);
        }
    }
}

static void find_candidates(struct locator *locator, struct lookup *lookup) {
    g_autofree char *lower = g_ascii_strdown(lookup->path, -1);
    for (const char *ending = lower; ending && !lookup->candidates; ending = next_ending(ending)) {
        lookup->candidates = g_hash_table_lookup(locator->by_ending, ending);
        lookup->ending = strlen(ending);
    }
    for (unsigned i = 0; lookup->candidates && i < MIN(lookup->candidates->len, MAX_CANDIDATES);
         i++)
        vote(locator,
             move_of(lookup, lookup->candidates->pdata[i], strlen(lookup->path) - lookup->ending));
}

// If the project lies at "/ci/job/" there, "/ci/job/vendor/a.c" is "vendor/a.c" here, not "a.c".
static char *locate_by_outer_move(const struct locator *locator, const struct lookup *lookup,
                                  unsigned votes) {
    size_t there_length = strlen(lookup->path) - lookup->ending;
    for (const char *rest = lookup->path; rest && (size_t)(rest - lookup->path) < there_length;
         rest = next_ending(rest)) {
        g_autofree char *move = move_key(lookup->path, (size_t)(rest - lookup->path), "", 0);
        if (*rest != '/' && !g_str_has_prefix(rest, "../") &&
            GPOINTER_TO_UINT(g_hash_table_lookup(locator->votes, move)) >= votes)
            return g_strdup(rest);
    }
    return NULL;
}

// When only the file's own name is alike, its folders must not speak against it.
static bool is_believable(const struct lookup *lookup, const char *file, unsigned votes) {
    bool only_name_is_alike = lookup->ending == strlen(path_base(file));
    bool both_have_more = lookup->ending < strlen(file) && lookup->ending < strlen(lookup->path);
    bool is_another_file = lookup->path[0] == '/' && g_file_test(lookup->path, G_FILE_TEST_EXISTS);
    return !only_name_is_alike || votes > 1 || !(both_have_more || is_another_file);
}

// Returns false when the path is ambiguous.
static bool choose(const struct locator *locator, struct lookup *lookup) {
    const char *best = NULL;
    unsigned best_merit = 0;
    bool tied = lookup->candidates->len > MAX_CANDIDATES;
    for (unsigned i = 0; i < MIN(lookup->candidates->len, MAX_CANDIDATES); i++) {
        const char *file = lookup->candidates->pdata[i];
        size_t there_length = strlen(lookup->path) - lookup->ending;
        bool same_case = g_str_has_suffix(file, lookup->path + there_length);
        // Votes decide; then being the whole of the project's path; then the case of the letters.
        unsigned merit = 4 * votes_for(locator, lookup, file, there_length) +
                         2 * (strlen(file) == lookup->ending) + same_case;
        if (merit >= best_merit) {
            tied = merit == best_merit || lookup->candidates->len > MAX_CANDIDATES;
            best = file;
            best_merit = merit;
        }
    }
    unsigned votes = best_merit / 4;
    lookup->located = locate_by_outer_move(locator, lookup, votes);
    if (lookup->located || !best || !is_believable(lookup, best, votes))
        return true;
    lookup->located = tied ? NULL : g_strdup(best);
    return !tied;
}

static void locate_by_endings(struct locator *locator, const char *commit, struct lookup *lookups,
                              size_t count, GPtrArray *warnings) {
    g_auto(Names) wanted = {0};
    for (struct lookup *lookup = lookups; lookup < lookups + count; lookup++) {
        g_autofree char *name = g_ascii_strdown(path_base(lookup->path), -1);
        if (!lookup->located && !path_is_system(lookup->path))
            names_add(&wanted, name);
    }
    if (wanted.strings.count == 0)
        return;
    g_autoptr(GPtrArray) files = repo_list_files(locator->repo, commit);
    index_files(locator, files, &wanted);
    for (struct lookup *lookup = lookups; lookup < lookups + count; lookup++)
        if (!lookup->located && !path_is_system(lookup->path))
            find_candidates(locator, lookup);

    g_autoptr(GPtrArray) ambiguous = g_ptr_array_new();
    for (struct lookup *lookup = lookups; lookup < lookups + count; lookup++) {
        if (lookup->candidates && !choose(locator, lookup))
            g_ptr_array_add(ambiguous, (char *)lookup->path);
        if (!lookup->located && !lookup->candidates && lookup->path[0] == '/') {
            lookup->ending = 0;
            lookup->located = locate_by_outer_move(locator, lookup, 1);
        }
    }
    warn_about(warnings, ambiguous,
               "Shown without source, because the path is ambiguous: several of the project's "
               "files end alike",
               "Record the coverage with paths from the project's root.");
}

GPtrArray *repo_locate(Repo *repo, const char *commit, char *const *paths, size_t count,
                       GPtrArray *warnings) {
    g_autoptr(GHashTable) by_ending =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) votes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct locator locator = {.repo = repo, .by_ending = by_ending, .votes = votes};
    g_autofree struct lookup *lookups = g_new0(struct lookup, count + 1);
    bool all_relative_found = true;
    for (size_t i = 0; i < count; i++) {
        lookups[i] = (struct lookup){.path = paths[i], .located = locate_directly(repo, paths[i])};
        all_relative_found &= paths[i][0] == '/' || lookups[i].located;
    }
    for (struct lookup *lookup = lookups; lookup < lookups + count; lookup++) {
        // Where some relative paths are not from the root, the others may only seem to be.
        if (lookup->path[0] != '/' && !all_relative_found &&
            !g_strcmp0(lookup->located, lookup->path))
            g_clear_pointer(&lookup->located, g_free);
        if (lookup->located && g_str_has_suffix(lookup->path, lookup->located))
            vote(&locator,
                 move_key(lookup->path, strlen(lookup->path) - strlen(lookup->located), "", 0));
    }
    locate_by_endings(&locator, commit, lookups, count, warnings);

    GPtrArray *located = strings_new();
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(located, lookups[i].located ? lookups[i].located : g_strdup(paths[i]));
    return located;
}
