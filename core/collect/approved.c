#include "collect/approved.h"

#include "base/files.h"

static char *path_of(const char *root, const char *key) {
    g_autofree char *project = g_compute_checksum_for_string(G_CHECKSUM_SHA256, root, -1);
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);
    return g_build_filename(g_get_user_state_dir(), "hotline", "approved", project, name, NULL);
}

cJSON *approved_read(const char *root, const char *key) {
    g_autofree char *path = path_of(root, key);
    return json_read(path);
}

bool approved_write(const char *root, const char *key, const cJSON *value) {
    g_autoptr(cJSON) before = approved_read(root, key);
    if (cJSON_Compare(before, value, true))
        return true;
    g_autofree char *path = path_of(root, key);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *text = cJSON_Print(value);
    return g_mkdir_with_parents(folder, 0700) == 0 &&
           file_put(path, text, strlen(text), 0600, NULL);
}
