// coverage.py's SQLite data file (schema 7) with contexts. pytest-cov names a test's contexts
// "<id>|setup", "<id>|run" and "<id>|teardown", which are one test here. The empty context holds
// what ran outside any test, such as imports.
#include "base/sql.h"
#include "base/text.h"
#include "formats/format.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    MAX_UNPACKED = 1 << 30
};

struct data_file {
    Builder *builder;
    sqlite3 *database;
    GHashTable *files, *tests; // by the database's ids
    int64_t context, file_id;  // of the row before
    uint32_t file;
    bool failed;
};

static bool recognise(const char *head, size_t length) {
    // The first page of a database holds the text of its schema.
    return strcmp(head, "SQLite format 3") == 0 &&
           memmem(head, length, "coverage_schema", strlen("coverage_schema"));
}

static char *test_of_context(const char *context) {
    static const char *const phases[] = {"|setup", "|run", "|teardown"};
    char *name = g_strdup(context);
    for (size_t i = 0; i < G_N_ELEMENTS(phases); i++)
        if (g_str_has_suffix(context, phases[i]))
            *strrchr(name, '|') = '\0';
    return name;
}

static void read_names(struct data_file *data, const char *query, GHashTable *names,
                       char *(*convert)(const char *)) {
    g_autoptr(sqlite3_stmt) rows = sql_prepare(data->database, query, "");
    while (sql_next(rows, &data->failed))
        g_hash_table_insert(names, GINT_TO_POINTER(sqlite3_column_int(rows, 0)),
                            convert(sql_text(rows, 1)));
}

// Follows a row's first two columns, its context and file. False when they refer to nothing.
static bool enter_row(struct data_file *data, sqlite3_stmt *row) {
    int context = sqlite3_column_int(row, 0);
    int file_id = sqlite3_column_int(row, 1);
    if (context != data->context) {
        const char *test = g_hash_table_lookup(data->tests, GINT_TO_POINTER(context));
        builder_select_run(data->builder, test && *test ? test : NULL);
    }
    if (file_id != data->file_id) {
        const char *path = g_hash_table_lookup(data->files, GINT_TO_POINTER(file_id));
        data->file = path ? builder_file(data->builder, path) : NONE;
    }
    data->context = context;
    data->file_id = file_id;
    return data->file != NONE;
}

static void cover_line(struct data_file *data, int64_t line) {
    if (line > 0 && line <= SPECTRUM_MAX_LINE)
        builder_record(data->builder, LAYER_LINE, data->file, (uint32_t)line, 0, true);
}

static void read_lines(struct data_file *data) {
    g_autoptr(sqlite3_stmt) rows =
        sql_prepare(data->database, "select context_id, file_id, numbits from line_bits", "");
    while (sql_next(rows, &data->failed)) {
        const unsigned char *bits = sqlite3_column_blob(rows, 2);
        int64_t size = enter_row(data, rows) ? sqlite3_column_bytes(rows, 2) : 0;
        for (int64_t byte = 0; byte < size; byte++)
            for (unsigned rest = bits[byte]; rest; rest &= rest - 1)
                cover_line(data, byte * 8 + __builtin_ctz(rest));
    }
}

// An arc's negative end is the entry to, or exit from, the function that starts on that line.
static void read_arcs(struct data_file *data) {
    g_autoptr(sqlite3_stmt) rows =
        sql_prepare(data->database, "select context_id, file_id, fromno, tono from arc", "");
    while (sql_next(rows, &data->failed)) {
        if (!enter_row(data, rows))
            continue;
        int from = sqlite3_column_int(rows, 2);
        int to = sqlite3_column_int(rows, 3);
        cover_line(data, from);
        cover_line(data, to);
        if (from > 0 && from <= SPECTRUM_MAX_LINE)
            builder_record(data->builder, LAYER_BRANCH, data->file, (uint32_t)from,
                           (uint32_t)MAX(to, 0), true);
    }
}

static bool is_plain_file(const char *path) {
    char first = 0;
    int descriptor =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return false;
    bool plain = read(descriptor, &first, 1) == 1 && first == 'S';
    close(descriptor);
    return plain;
}

// SQLite needs random access, so a gzipped or piped file is unpacked into `image` first.
static sqlite3 *open_database(Stream *stream, GString *image, GError **error) {
    if (is_plain_file(stream_path(stream)))
        return sql_open(stream_path(stream), SQLITE_OPEN_READONLY);
    if (!stream_read_all(stream, image, MAX_UNPACKED, error))
        return NULL;
    sqlite3 *database = sql_open(":memory:", SQLITE_OPEN_READWRITE);
    sqlite3_deserialize(database, "main", (unsigned char *)image->str, (int64_t)image->len,
                        (int64_t)image->len, SQLITE_DESERIALIZE_READONLY);
    return database;
}

static bool read_coverage_py(struct reading *reading, GError **error) {
    g_autoptr(GString) image = g_string_new(NULL);
    g_autoptr(sqlite3) database = open_database(reading->stream, image, error);
    if (!database)
        return false;
    g_autoptr(GHashTable) files = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) tests = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct data_file data = {.builder = reading->coverage,
                             .database = database,
                             .files = files,
                             .tests = tests,
                             .context = INT64_MIN,
                             .file_id = INT64_MIN};
    read_names(&data, "select id, path from file", files, g_strdup);
    if (!data.failed)
        read_names(&data, "select id, context from context", tests, test_of_context);
    if (!data.failed)
        read_lines(&data);
    if (!data.failed)
        read_arcs(&data);
    return !data.failed || fail(error,
                                "%s: the coverage.py data is cut off or damaged (%s). Copy it or "
                                "run the tests again.",
                                stream_path(reading->stream), sqlite3_errmsg(database));
}

const struct format coverage_py_format = {.name = "coverage.py data",
                                          .role = ROLE_COVERAGE,
                                          .recognise = recognise,
                                          .read = read_coverage_py};
