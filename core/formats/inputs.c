#include "formats/inputs.h"

#include "base/files.h"
#include "base/text.h"
#include "spectrum/store.h"

enum {
    MAX_FOLDER_DEPTH = 32,
    MAX_FOLDER_ENTRIES = 2 * 1000 * 1000,
    MAX_DISCOVERED_AT_TOP = 5000
};

static const char REPORT_ENDINGS[] = "gz info lcov json gcov xml out cov coverage dat txt tap";

static bool has_report_ending(const char *path) {
    const char *dot = strrchr(path_base(path), '.');
    g_autofree char *ending = dot ? g_ascii_strdown(dot + 1, -1) : NULL;
    return ending && text_is_one_of(ending, REPORT_ENDINGS);
}

static void add_recognised(input_vec *inputs, const char *path) {
    g_autoptr(Stream) stream = stream_open(path, NULL, NULL);
    const struct format *format = stream ? format_recognise(stream) : NULL;
    if (format)
        VEC_PUSH(inputs, (struct input){.path = g_strdup(path), .format = format});
}

bool inputs_add_stored(input_vec *inputs, const char *project) {
    g_autofree char *store =
        g_str_has_suffix(project, STORE_FOLDER) || g_str_has_suffix(project, STORE_FOLDER "/")
            ? g_strdup(project)
            : store_path(project, NULL);
    g_autoptr(GPtrArray) files = store_find_run(store);
    for (unsigned i = 0; i < files->len; i++)
        VEC_PUSH(inputs, (struct input){.path = g_strdup(files->pdata[i]), .format = &run_format});
    return files->len > 0;
}

static bool add_folder(input_vec *inputs, const char *folder, GError **error) {
    if (inputs_add_stored(inputs, folder))
        return true;
    g_autoptr(GPtrArray) files = files_below(folder, MAX_FOLDER_DEPTH, MAX_FOLDER_ENTRIES);
    size_t before = inputs->count;
    for (unsigned i = 0; i < files->len; i++)
        add_recognised(inputs, files->pdata[i]);
    if (inputs->count > before)
        return true;
    g_autofree char *known = format_names();
    return fail(error, "%s: holds no coverage or test results. Hotline reads %s.", folder, known);
}

bool inputs_add(input_vec *inputs, const char *path, GError **error) {
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_folder(inputs, path, error);
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    if (!stream)
        return false;
    struct input input = {.format = format_recognise(stream)};
    if (!input.format && log_format.recognise(stream_head(stream, &(size_t){0}), 0))
        input.format = &log_format;
    if (!input.format) {
        if (!stream_check(stream, error))
            return false;
        if (!stream_line(stream, NULL))
            return fail(error, "%s: is empty. Run the tests again to write it.", path);
        g_autofree char *known = format_names();
        return fail(error, "%s: is not coverage or test results. Hotline reads %s.", path, known);
    }
    input.path = g_strdup(path);
    if (strcmp(path, "-") == 0 || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        input.piped = g_steal_pointer(&stream);
    VEC_PUSH(inputs, input);
    return true;
}

// A repository may come from a stranger, whose links must not lead us out of it.
static void discover_in(input_vec *inputs, const char *root, const char *place,
                        bool is_for_reports) {
    g_autofree char *folder = g_build_filename(root, place, NULL);
    g_autofree char *real_root = path_real(root);
    g_autoptr(GPtrArray) files = is_for_reports
                                     ? files_below(folder, MAX_FOLDER_DEPTH, MAX_FOLDER_ENTRIES)
                                     : files_below(folder, 0, MAX_DISCOVERED_AT_TOP);
    for (unsigned i = 0; real_root && i < files->len; i++) {
        const char *path = files->pdata[i];
        if (!is_for_reports && !has_report_ending(path) &&
            !g_str_has_prefix(path_base(path), ".coverage") &&
            !text_is_one_of(path_base(path), "matrix spectra spectra.csv tests.csv"))
            continue;
        g_autofree char *real = path_real(path);
        if (real && path_below(real, real_root))
            add_recognised(inputs, g_str_has_prefix(path, "./") ? path + 2 : path);
    }
}

void inputs_discover(input_vec *inputs, const char *folder) {
    static const char *const report_folders[] = {
        "coverage",
        "cov",
        "reports",
        "results",
        "test-results",
        "test-reports",
        "sfl",
        "build/coverage",
        "build/test-results",
        "target/surefire-reports",
        "target/site/gzoltar",
    };
    discover_in(inputs, folder, "", false);
    discover_in(inputs, folder, "build", false);
    for (size_t i = 0; i < G_N_ELEMENTS(report_folders); i++)
        discover_in(inputs, folder, report_folders[i], true);
}

static void input_clear(struct input *input) {
    g_free(input->path);
    g_free(input->test_name);
    stream_close(input->piped);
}

static void drop_repeats(input_vec *inputs) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t kept = 0;
    VEC_EACH(input, inputs) {
        if (g_hash_table_add(seen, g_canonicalize_filename(input->path, NULL)))
            inputs->items[kept++] = *input;
        else
            input_clear(input);
    }
    inputs->count = kept;
}

static char *without_endings(const char *path) {
    char *name = g_strdup(path);
    while (has_report_ending(name) && strrchr(name, '.') > path_base(name))
        *strrchr(name, '.') = '\0';
    return name;
}

// A file stands for a test ("a.info", "b.info"), unless the same file names recur in folder after
// folder ("a/lcov.info", "b/lcov.info"): then each folder does.
static void name_tests(input_vec *inputs) {
    g_auto(Names) bases = {0};
    g_autofree char *first = NULL;
    size_t files = 0;
    size_t shared = 0;
    VEC_EACH(input, inputs) {
        if (input->format->role != ROLE_COVERAGE)
            continue;
        input->test_name = g_canonicalize_filename(input->path, NULL);
        if (!first) {
            first = g_strdup(input->test_name);
            shared = strlen(first);
        }
        shared = path_shared_folder(first, input->test_name, shared);
        names_add(&bases, path_base(input->path));
        files++;
    }
    bool by_folder = bases.strings.count * 2 <= files;
    VEC_EACH(input, inputs) {
        g_autofree char *path = input->test_name;
        if (path && by_folder && strchr(path + shared, '/'))
            input->test_name = g_path_get_dirname(path + shared);
        else if (path)
            input->test_name = without_endings(path + shared);
    }
}

void inputs_settle(input_vec *inputs) {
    drop_repeats(inputs);
    name_tests(inputs);
}

bool inputs_have_role(const input_vec *inputs, enum format_role role) {
    VEC_EACH(input, inputs)
        if (input->format->role == role)
            return true;
    return false;
}

bool inputs_have_coverage(const input_vec *inputs) {
    return inputs_have_role(inputs, ROLE_COVERAGE) || inputs_have_role(inputs, ROLE_MATRIX);
}

int64_t inputs_coverage_time(const input_vec *inputs) {
    int64_t oldest = 0;
    VEC_EACH(input, inputs) {
        bool is_coverage =
            input->format->role == ROLE_COVERAGE || input->format->role == ROLE_MATRIX;
        int64_t written = is_coverage && !input->piped ? file_modified(input->path) : 0;
        if (written && (!oldest || written < oldest))
            oldest = written;
    }
    return oldest;
}

void inputs_clear(input_vec *inputs) {
    VEC_EACH(input, inputs)
        input_clear(input);
    VEC_FREE(inputs);
}
