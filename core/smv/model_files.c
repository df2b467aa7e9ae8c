// Finds models, NuSMV's outputs beside them, and their families.
#include "smv/dataset.h"

#include "base/files.h"
#include "base/sheet.h"
#include "base/text.h"

enum {
    MOST_DEPTH = 8,
    MOST_FILES = 1000 * 1000,
};

static char *with_ending(const char *path, const char *ending) {
    return g_strdup_printf("%.*s%s", (int)(strrchr(path, '.') - path), path, ending);
}

// NAME.out or, for a folder's model.smv, nusmv.out.
static char *find_output(const char *model) {
    g_autofree char *folder = g_path_get_dirname(model);
    g_autofree char *own = with_ending(model, ".out");
    g_autofree char *common = g_build_filename(folder, "nusmv.out", NULL);
    return g_file_test(own, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&own)
           : strcmp(path_base(model), "model.smv") == 0 &&
                   g_file_test(common, G_FILE_TEST_IS_REGULAR)
               ? g_steal_pointer(&common)
               : NULL;
}

// The first part of its path below the folder names a model. Without a row for that in the index,
// its family is that name up to the first digit.
static char *find_family(const char *relative, const GPtrArray *index) {
    g_autofree char *name = g_strndup(relative, strcspn(relative, "/"));
    uint32_t names = index && index->len > 0 ? sheet_column(index->pdata[0], "name") : NONE;
    uint32_t families = names != NONE ? sheet_column(index->pdata[0], "family") : NONE;
    for (unsigned i = 1; families != NONE && i < index->len; i++) {
        char **row = index->pdata[i];
        if (g_strv_length(row) > MAX(names, families) && strcmp(row[names], name) == 0)
            return g_strdup(row[families]);
    }
    return g_strndup(name, 1 + strcspn(name + 1, "." G_CSET_DIGITS));
}

bool model_files_find(model_file_vec *files, char *const *paths, GError **error) {
    for (; *paths; paths++) {
        bool is_folder = g_file_test(*paths, G_FILE_TEST_IS_DIR);
        g_autofree char *index_path = g_build_filename(*paths, "index.tsv", NULL);
        g_autoptr(GPtrArray) index = sheet_read(index_path, NULL);
        g_autoptr(GPtrArray) found =
            is_folder ? files_below(*paths, MOST_DEPTH, MOST_FILES) : strings_new();
        if (!is_folder && g_file_test(*paths, G_FILE_TEST_EXISTS))
            g_ptr_array_add(found, g_strdup(*paths));
        size_t before = files->count;
        for (unsigned i = 0; i < found->len; i++) {
            const char *path = found->pdata[i];
            const char *relative = is_folder && g_str_has_prefix(path, *paths)
                                       ? path + strlen(*paths)
                                       : path_base(path);
            if (is_design_file(path))
                VEC_PUSH(files,
                         (struct model_file){g_strdup(path),
                                             find_family(relative + strspn(relative, "/"), index),
                                             find_output(path)});
        }
        if (files->count == before)
            return fail(error, "%s: is no .smv file, and holds none. Name models or their folders.",
                        *paths);
    }
    return true;
}

void model_files_clear(model_file_vec *files) {
    VEC_EACH(file, files) {
        g_free(file->path);
        g_free(file->family);
        g_free(file->output);
    }
    VEC_FREE(files);
}
