#include "base/files.h"

#include "base/janitor.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_normalise(const char *path) {
    bool has_drive =
        g_ascii_isalpha(path[0]) && path[1] == ':' && path[2] && strchr("/\\", path[2]);
    bool absolute = has_drive || path[0] == '/' || path[0] == '\\';
    g_auto(GStrv) parts = g_strsplit_set(path, "/\\", -1);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    for (char **part = parts; *part; part++) {
        bool can_climb = kept->len > 0 && strcmp(kept->pdata[kept->len - 1], "..") != 0;
        if (strcmp(*part, "..") == 0 && can_climb)
            g_ptr_array_remove_index(kept, kept->len - 1);
        else if (**part && strcmp(*part, ".") != 0)
            g_ptr_array_add(kept, *part);
    }
    g_ptr_array_add(kept, NULL);
    g_autofree char *joined = g_strjoinv("/", (char **)kept->pdata);
    return g_strconcat(absolute ? "/" : "", joined, NULL);
}

const char *path_base(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_below(const char *path, const char *folder) {
    size_t length = strlen(folder);
    while (length > 0 && folder[length - 1] == '/')
        length--;
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

size_t path_shared_folder(const char *first, const char *second, size_t most) {
    size_t shared = 0;
    for (size_t i = 0; i < most && first[i] == second[i]; i++)
        if (first[i] == '/')
            shared = i + 1;
    return shared;
}

char *path_real(const char *path) {
    return realpath(path, NULL);
}

bool path_matches(const char *path, const char *pattern) {
    g_autofree char *glob = path_normalise(pattern);
    if (!strchr(glob, '/') || g_str_has_prefix(glob, "**/")) {
        const char *floating = g_str_has_prefix(glob, "**/") ? glob + 3 : glob;
        for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
            if (fnmatch(floating, slash + 1, FNM_LEADING_DIR) == 0)
                return true;
        return fnmatch(floating, path, FNM_LEADING_DIR) == 0;
    }
    return fnmatch(glob[0] == '/' && path[0] != '/' ? glob + 1 : glob, path, FNM_LEADING_DIR) == 0;
}

int64_t file_modified(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    return status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec;
}

static bool is_folder_to_enter(const char *path, const struct dirent *entry, bool enters_all) {
    if (enters_all ? text_is_one_of(entry->d_name, ". ..")
                   : entry->d_name[0] == '.' || strcmp(entry->d_name, "node_modules") == 0)
        return false;
    return entry->d_type == DT_DIR ||
           (entry->d_type == DT_UNKNOWN && g_file_test(path, G_FILE_TEST_IS_DIR) &&
            !g_file_test(path, G_FILE_TEST_IS_SYMLINK));
}

static void list_folder(const char *folder, GPtrArray *files, GPtrArray *folders, size_t *budget,
                        bool enters_all) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (struct dirent *entry; *budget > 0 && (entry = readdir(listing)); --*budget) {
        char *path = g_build_filename(folder, entry->d_name, NULL);
        if (is_folder_to_enter(path, entry, enters_all))
            g_ptr_array_add(folders, path);
        else if (entry->d_type == DT_REG ||
                 (entry->d_type != DT_DIR && g_file_test(path, G_FILE_TEST_IS_REGULAR)))
            g_ptr_array_add(files, path);
        else
            g_free(path);
    }
    closedir(listing);
}

static GPtrArray *list_below(const char *folder, unsigned depth, size_t most, bool enters_all) {
    GPtrArray *files = strings_new();
    g_autoptr(GPtrArray) folders = strings_new();
    g_ptr_array_add(folders, g_strdup(folder));
    for (unsigned level = 0, next = 0; level <= depth && next < folders->len; level++)
        for (unsigned end = folders->len; next < end; next++)
            list_folder(folders->pdata[next], files, folders, &most, enters_all);
    strings_sort(files);
    return files;
}

GPtrArray *files_below(const char *folder, unsigned depth, size_t most) {
    return list_below(folder, depth, most, false);
}

GPtrArray *files_all_below(const char *folder) {
    return list_below(folder, UINT_MAX, SIZE_MAX, true);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    (void)remove(path);
    return 0;
}

void files_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

bool folder_create(const char *path, GError **error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail(error, "%s: cannot create the folder: %s", path, g_strerror(errno));
}

// What takes another file's place is first synced, lest a power cut leave neither.
static bool replace_file(const char *path, int mode, void (*write)(FILE *file, const void *context),
                         const void *context, GError **error) {
    g_autofree char *draft = g_strdup_printf("%s.%08x", path, g_random_int());
    janitor_adopt(draft);
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    bool ok = file != NULL;
    if (file) {
        write(file, context);
        ok = fflush(file) == 0 && !ferror(file) &&
             (access(path, F_OK) != 0 || fsync(descriptor) == 0);
        ok = fclose(file) == 0 && ok && rename(draft, path) == 0;
    }
    if (!ok)
        fail(error, "%s: cannot write: %s", path, g_strerror(errno));
    if (!ok && descriptor >= 0)
        (void)remove(draft);
    janitor_release(draft);
    return ok;
}

bool file_write(const char *path, void (*write)(FILE *file, const void *context),
                const void *context, GError **error) {
    return replace_file(path, 0666, write, context, error);
}

bool folder_has(const char *folder, const char *names) {
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    for (char **name = each; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

bool file_mentions(const char *path, const char *text) {
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    return file && g_mapped_file_get_length(file) > 0 &&
           memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), text,
                  strlen(text));
}

static void write_bytes(FILE *file, const void *bytes) {
    fwrite(((const GString *)bytes)->str, 1, ((const GString *)bytes)->len, file);
}

bool file_put(const char *path, const char *bytes, size_t length, int mode, GError **error) {
    return replace_file(path, mode, write_bytes, &(GString){(char *)bytes, length, 0}, error);
}
