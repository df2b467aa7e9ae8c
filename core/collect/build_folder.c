#include "collect/build_folder.h"

#include "collect/approved.h"
#include "spectrum/store.h"

enum {
    DEEPEST_BUILD = 3,
    DEEPEST_RULES = 12,
    MOST_ENTRIES = 200 * 1000
};

static void find_newest(const char *folder, const char *marker, int depth, char **newest) {
    if (folder_has(folder, marker)) {
        if (!*newest || file_modified(folder) > file_modified(*newest))
            text_replace(newest, folder);
        return;
    }
    g_autoptr(GDir) listing = depth > 0 ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *inner = g_build_filename(folder, name, NULL);
        // Only folders for builds hold builds further down.
        bool is_for_builds = strstr(name, "build") || strcmp(name, "out") == 0;
        if (name[0] != '.' && !g_file_test(inner, G_FILE_TEST_IS_SYMLINK) &&
            g_file_test(inner, G_FILE_TEST_IS_DIR))
            find_newest(inner, marker, is_for_builds ? depth - 1 : 0, newest);
    }
}

char *build_folder_near(const char *folder, const char *marker) {
    char *newest = NULL;
    find_newest(folder, marker, DEEPEST_BUILD, &newest);
    return newest;
}

char *build_folder_above(const struct session *session, const char *path, const char *marker) {
    for (char *folder = g_strdup(path);;) {
        if (folder_has(folder, marker))
            return folder;
        g_autofree char *child = folder;
        if (strcmp(child, session->root) == 0 || strcmp(child, "/") == 0)
            return NULL;
        folder = g_path_get_dirname(child);
    }
}

bool build_folder_has_coverage(const char *folder) {
    g_autoptr(GPtrArray) files = files_below(folder, DEEPEST_RULES, MOST_ENTRIES);
    for (unsigned i = 0; i < files->len; i++)
        if (text_is_one_of(path_base(files->pdata[i]), "build.ninja flags.make") &&
            (file_mentions(files->pdata[i], " --coverage") ||
             file_mentions(files->pdata[i], " -ftest-coverage")))
            return true;
    return false;
}

char *build_folder_own_path(const struct session *session) {
    return store_path(session->root, "build");
}

char *build_folder_own(const struct session *session, char *const *command, GError **error) {
    g_autofree char *folder = build_folder_own_path(session);
    g_autofree char *stamp = g_build_filename(folder, "configured", NULL);
    g_autoptr(cJSON) before = approved_read(session->root, "build");
    g_autoptr(cJSON) now = cJSON_CreateObject();
    json_add_words(now, "command", command);
    // A clone cannot choose when its files were written.
    cJSON_AddNumberToObject(now, "configured", (double)file_modified(stamp));
    if (cJSON_Compare(before, now, true))
        return g_steal_pointer(&folder);
    files_remove(folder);
    progress_begin(session->progress, "Configuring a build with coverage", 0);
    if (!session_do(session, session->recipe->folder, command, error) ||
        !file_put(stamp, "", 0, 0666, error))
        return NULL;
    progress_begin(session->progress, "Building", 0);
    cJSON_ReplaceItemInObject(now, "configured", cJSON_CreateNumber((double)file_modified(stamp)));
    approved_write(session->root, "build", now);
    return g_steal_pointer(&folder);
}
