#include "spectrum/store.h"

#include "base/files.h"
#include "base/sql.h"
#include "base/text.h"

enum {
    STORE_VERSION = 1,
    MAX_ENTRIES = 100 * 1000
};

static const char CREATE[] = "create table if not exists notes (topic text not null, value text "
                             "not null, unique (topic, value));"
                             "pragma user_version = 1";

char *store_path(const char *root, const char *name) {
    return g_build_filename(root, STORE_FOLDER, name, NULL);
}

bool store_create(const char *root, GError **error) {
    g_autofree char *folder = store_path(root, NULL);
    g_autofree char *ignore = store_path(root, ".gitignore");
    if (g_file_test(folder, G_FILE_TEST_IS_SYMLINK))
        return fail(error,
                    "%s: is a symbolic link. Remove it, so that Hotline can keep its store there.",
                    folder);
    return folder_create(folder, error) &&
           (g_file_test(ignore, G_FILE_TEST_EXISTS) || file_put(ignore, "*\n", 2, 0666, error));
}

static bool fail_on(sqlite3 *database, const char *path, GError **error) {
    return fail(error, "%s: %s. Deleting the file loses only checked marks and saved settings.",
                path, sqlite3_errmsg(database));
}

// Starts a transaction. `*version` is 0 for a store that holds nothing yet.
static sqlite3 *begin(const char *path, bool writing, int *version, GError **error) {
    g_autoptr(sqlite3) database = sql_open(path, SQLITE_OPEN_NOFOLLOW | SQLITE_OPEN_READWRITE |
                                                     (writing ? SQLITE_OPEN_CREATE : 0));
    bool ok =
        sql_exec(database, writing ? "begin immediate" : "begin") && sql_version(database, version);
    if (ok && *version > STORE_VERSION) {
        fail(error, "%s: was written by a newer Hotline. Upgrade to use it.", path);
        return NULL;
    }
    if (ok && (!writing || sql_exec(database, CREATE)))
        return g_steal_pointer(&database);
    fail_on(database, path, error);
    return NULL;
}

GPtrArray *store_list(const char *root, const char *topic, GError **error) {
    g_autofree char *path = store_path(root, "store.db");
    g_autoptr(GPtrArray) values = strings_new();
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&values);
    int version = 0;
    g_autoptr(sqlite3) database = begin(path, false, &version, error);
    if (!database)
        return NULL;
    g_autoptr(sqlite3_stmt) rows =
        sql_prepare(database, "select value from notes where topic = ? order by rowid", "t", topic);
    bool failed = false;
    while (version > 0 && sql_next(rows, &failed))
        g_ptr_array_add(values, g_strdup(sql_text(rows, 0)));
    return !failed || fail_on(database, path, error) ? g_steal_pointer(&values) : NULL;
}

bool store_change(const char *root, const char *topic, enum store_change change,
                  char *const *values, GError **error) {
    g_autofree char *path = store_path(root, "store.db");
    int version = 0;
    g_autoptr(sqlite3) database =
        store_create(root, error) ? begin(path, true, &version, error) : NULL;
    if (!database)
        return false;
    g_autoptr(sqlite3_stmt) clear = sql_prepare(database, "delete from notes where topic = ?", "");
    g_autoptr(sqlite3_stmt) each =
        sql_prepare(database,
                    change == STORE_REMOVE ? "delete from notes where topic = ? and value = ?"
                                           : "insert or ignore into notes values (?, ?)",
                    "");
    bool ok = change != STORE_REPLACE || sql_run(clear, "t", topic);
    for (; ok && values && *values; values++)
        ok = sql_run(each, "tt", topic, *values);
    return (ok && sql_exec(database, "commit")) || fail_on(database, path, error);
}

GPtrArray *store_find_run(const char *folder) {
    GPtrArray *found = strings_new();
    g_autoptr(GPtrArray) files = g_file_test(folder, G_FILE_TEST_IS_SYMLINK)
                                     ? strings_new()
                                     : files_below(folder, 0, MAX_ENTRIES);
    const char *newest = NULL;
    for (unsigned i = 0; i < files->len; i++) {
        const char *name = path_base(files->pdata[i]);
        bool is_whole = strcmp(name, STORE_RUN STORE_WHOLE) == 0 ||
                        g_pattern_match_simple(STORE_SHARD "*-of-*" STORE_WHOLE, name);
        if (is_whole && (!newest || file_modified(files->pdata[i]) > file_modified(newest)))
            newest = files->pdata[i];
    }
    const char *of = newest ? strstr(path_base(newest), "-of-") : NULL;
    g_autofree char *pattern =
        of ? g_strconcat(STORE_SHARD "*", of, NULL)
           : g_strconcat(STORE_RUN, newest ? STORE_WHOLE : STORE_PARTIAL, NULL);
    for (unsigned i = 0; i < files->len; i++)
        if (g_pattern_match_simple(pattern, path_base(files->pdata[i])) &&
            !g_file_test(files->pdata[i], G_FILE_TEST_IS_SYMLINK))
            g_ptr_array_add(found, g_strdup(files->pdata[i]));
    return found;
}

bool store_create_folder(const char *root, const char *name, GError **error) {
    g_autofree char *folder = store_path(root, name);
    if (g_file_test(folder, G_FILE_TEST_IS_SYMLINK))
        return fail(error, "%s: is a symbolic link. Remove it.", folder);
    return store_create(root, error) && folder_create(folder, error);
}
