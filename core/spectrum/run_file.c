// Elements and rows are stored as arrays of little-endian numbers, as they lie in memory. All that
// is read is checked, since the file may have come with a clone.
#include "spectrum/run_file.h"

#include "base/files.h"
#include "base/janitor.h"
#include "base/sql.h"
#include "base/text.h"
#include "spectrum/builder.h"

#include <errno.h>
#include <unistd.h>

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "run files are little-endian");
_Static_assert(sizeof(struct element) == 16, "run files hold four numbers for each element");

enum {
    RUN_FILE_VERSION = 1
};

static const char CREATE[] =
    "pragma journal_mode = off; pragma application_id = 0x486f744c; pragma user_version = 1; begin;"
    "create table about (revision text, fingerprint text, started int, shard int, shard_count int, "
    "partial int);"
    "create table open_origins (origin text);"
    "create table warnings (message text);"
    "create table files (path text, blob_id text, content blob);"
    "create table functions (file int, name text, first_line int, last_line int);"
    "create table layers (elements blob);"
    "create table runs (name text, origin text, output text, verdict text, flaky int,"
    " has_coverage int, line_places int, lines blob, branch_places int, branches blob)";

static void version_free(void *data) {
    struct source_version *version = data;
    g_free(version->blob_id);
    g_free(version->text);
    g_free(version);
}

Provenance *provenance_new(void) {
    Provenance *provenance = g_new0(Provenance, 1);
    provenance->versions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, version_free);
    provenance->warnings = strings_new();
    provenance->open_origins = strings_new();
    return provenance;
}

void provenance_free(Provenance *provenance) {
    if (!provenance)
        return;
    g_free(provenance->revision);
    g_free(provenance->fingerprint);
    g_hash_table_unref(provenance->versions);
    g_ptr_array_unref(provenance->warnings);
    g_ptr_array_unref(provenance->open_origins);
    g_free(provenance);
}

void provenance_add_version(Provenance *provenance, const char *path, const char *blob_id,
                            const char *text, size_t length) {
    struct source_version *version = g_new(struct source_version, 1);
    *version = (struct source_version){
        .blob_id = g_strdup(blob_id), .text = g_memdup2(text, length), .length = length};
    g_hash_table_replace(provenance->versions, g_strdup(path), version);
}

static gboolean differs_in(void *path, void *data, void *others) {
    const struct source_version *other = g_hash_table_lookup(others, path);
    return other && strcmp(other->blob_id, ((struct source_version *)data)->blob_id) != 0;
}

bool provenances_agree(const Provenance *first, const Provenance *second) {
    return !g_hash_table_find(first->versions, differs_in, second->versions);
}

static bool write_strings(sqlite3 *database, const char *statement, const GPtrArray *strings) {
    g_autoptr(sqlite3_stmt) insert = sql_prepare(database, statement, "");
    bool ok = true;
    for (unsigned i = 0; i < strings->len; i++)
        ok = ok && sql_run(insert, "t", strings->pdata[i]);
    return ok;
}

static bool write_provenance(sqlite3 *database, char *const *paths, size_t count,
                             const Provenance *provenance) {
    g_autoptr(sqlite3_stmt) about =
        sql_prepare(database, "insert into about values (?, ?, ?, ?, ?, ?)", "");

    g_autoptr(sqlite3_stmt) file = sql_prepare(database, "insert into files values (?, ?, ?)", "");
    bool ok =
        sql_run(about, "ttluuu", provenance->revision, provenance->fingerprint, provenance->started,
                provenance->shard, provenance->shard_count, provenance->is_partial) &&
        write_strings(database, "insert into warnings values (?)", provenance->warnings) &&
        write_strings(database, "insert into open_origins values (?)", provenance->open_origins);
    for (size_t i = 0; i < count; i++) {
        const struct source_version *version = g_hash_table_lookup(provenance->versions, paths[i]);
        version = version ? version : &(struct source_version){0};
        ok = ok && sql_run(file, "ttb", paths[i], version->blob_id, version->text, version->length);
    }
    return ok;
}

static bool write_spectrum(sqlite3 *database, const Spectrum *spectrum) {
    g_autoptr(sqlite3_stmt) functions =
        sql_prepare(database, "insert into functions values (?, ?, ?, ?)", "");
    g_autoptr(sqlite3_stmt) layers = sql_prepare(database, "insert into layers values (?)", "");
    g_autoptr(sqlite3_stmt) runs =
        sql_prepare(database, "insert into runs values (?,  ?, ?, ?, ?, ?, ?, ?, ?, ?)", "");
    bool ok = true;
    VEC_EACH(function, &spectrum->functions)
        ok = ok && sql_run(functions, "utuu", function->file, function->name, function->first_line,
                           function->last_line);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        ok = ok && sql_run(layers, "b", spectrum->elements[layer].items,
                           spectrum->elements[layer].count * sizeof(struct element));
    VEC_EACH(run, &spectrum->runs) {
        const struct row *lines = &run->rows[LAYER_LINE];
        const struct row *branches = &run->rows[LAYER_BRANCH];
        ok = ok && sql_run(runs, "ttttuuubub", run->name, run->origin, run->output,
                           verdict_name(run->verdict), run->flaky, run->has_coverage, lines->length,
                           row_block(lines), row_block_size(lines), branches->length,
                           row_block(branches), row_block_size(branches));
    }
    return ok;
}

bool run_file_write(const char *path, const Spectrum *spectrum, char *const *paths,
                    const Provenance *provenance, GError **error) {
    g_autofree char *draft = g_strdup_printf("%s.%d.draft", path, getpid());
    janitor_adopt(draft);
    files_remove(draft);
    g_autoptr(sqlite3) database =
        sql_open(draft, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOFOLLOW);
    // Defensive mode would keep the journal, which a file that is renamed when whole does not need.
    sqlite3_db_config(database, SQLITE_DBCONFIG_DEFENSIVE, 0, NULL);
    bool written = sql_exec(database, CREATE) &&
                   write_provenance(database, paths, spectrum_file_count(spectrum), provenance) &&
                   write_spectrum(database, spectrum) && sql_exec(database, "commit");
    bool ok = (written && rename(draft, path) == 0) ||
              fail(error, "%s: cannot write: %s. The run before is kept.", path,
                   written ? g_strerror(errno) : sqlite3_errmsg(database));
    scratch_remove(draft);
    return ok;
}

static char *copy_text(sqlite3_stmt *row, int column) {
    return g_strdup((const char *)sqlite3_column_text(row, column));
}

static uint32_t number(sqlite3_stmt *row, int column) {
    return (uint32_t)sqlite3_column_int64(row, column);
}

static void read_strings(sqlite3 *database, const char *query, GPtrArray *strings, bool *failed) {
    g_autoptr(sqlite3_stmt) row = sql_prepare(database, query, "");
    while (sql_next(row, failed))
        g_ptr_array_add(strings, g_strdup(sql_text(row, 0)));
}

static void read_provenance(sqlite3 *database, Provenance *provenance, bool *failed) {
    g_autoptr(sqlite3_stmt) about = sql_prepare(
        database, "select revision, fingerprint, started, shard, shard_count, partial from about",
        "");

    if (sql_next(about, failed)) {
        provenance->revision = copy_text(about, 0);
        provenance->fingerprint = copy_text(about, 1);
        provenance->started = sqlite3_column_int64(about, 2);
        provenance->shard = number(about, 3);
        provenance->shard_count = number(about, 4);
        provenance->is_partial = number(about, 5);
    }
    read_strings(database, "select message from warnings", provenance->warnings, failed);
    read_strings(database, "select origin from open_origins", provenance->open_origins, failed);
}

static void read_files(sqlite3 *database, Spectrum *spectrum, index_vec *files,
                       Provenance *provenance, bool *failed) {
    g_autoptr(sqlite3_stmt) row =
        sql_prepare(database, "select path, blob_id, content from files order by rowid", "");
    while (sql_next(row, failed)) {
        VEC_PUSH(files, names_add(&spectrum->files, sql_text(row, 0)));
        const char *text = sqlite3_column_blob(row, 2);
        if (*sql_text(row, 1))
            provenance_add_version(provenance, sql_text(row, 0), sql_text(row, 1), text,
                                   (size_t)sqlite3_column_bytes(row, 2));
    }
}

static void read_elements(sqlite3 *database, Spectrum *spectrum, const index_vec *files,
                          bool *failed) {
    g_autoptr(sqlite3_stmt) row = sql_prepare(
        database, "select file, name, first_line, last_line from functions order by rowid", "");
    g_autoptr(sqlite3_stmt) layers =
        sql_prepare(database, "select elements from layers order by rowid", "");
    while (sql_next(row, failed) && !(*failed |= number(row, 0) >= files->count))
        VEC_PUSH(&spectrum->functions, (struct function){.file = files->items[number(row, 0)],
                                                         .name = g_strdup(sql_text(row, 1)),
                                                         .first_line = number(row, 2),
                                                         .last_line = number(row, 3)});
    for (int layer = 0; layer < LAYER_COUNT && sql_next(layers, failed); layer++) {
        element_vec *elements = &spectrum->elements[layer];
        const void *bytes = sqlite3_column_blob(layers, 0);
        elements->count = elements->capacity =
            (size_t)sqlite3_column_bytes(layers, 0) / sizeof(struct element);
        elements->items = g_memdup2(bytes, elements->count * sizeof(struct element));
        VEC_EACH(element, elements) {
            *failed |= element->file >= files->count || element->line > SPECTRUM_MAX_LINE ||
                       (element->function != NONE &&
                        (layer != LAYER_LINE || element->function >= spectrum->functions.count));
            element->file = *failed ? 0 : files->items[element->file];
        }
    }
}

static void read_runs(sqlite3 *database, Spectrum *spectrum, bool *failed) {
    g_autoptr(sqlite3_stmt) row =
        sql_prepare(database,
                    "select name, origin, output, verdict, flaky, has_coverage,"
                    " line_places, lines, branch_places, branches from runs order by rowid",
                    "");
    while (!*failed && sql_next(row, failed)) {
        struct run run = {.name = g_strdup(sql_text(row, 0)),
                          .origin = copy_text(row, 1),
                          .output = copy_text(row, 2),
                          .verdict = verdict_named(sql_text(row, 3)),
                          .flaky = number(row, 4),
                          .has_coverage = number(row, 5)};
        for (int layer = 0, column = 6; layer < LAYER_COUNT; layer++, column += 2) {
            const void *block = sqlite3_column_blob(row, column + 1);
            *failed |= !row_from_block(&run.rows[layer], number(row, column), block,
                                       (size_t)sqlite3_column_bytes(row, column + 1),
                                       spectrum->elements[layer].count);
        }
        VEC_PUSH(&spectrum->runs, run);
    }
}

Spectrum *run_file_read(const char *path, Provenance *provenance, GError **error) {
    g_autoptr(sqlite3) database = sql_open(path, SQLITE_OPEN_READONLY);
    int version = 0;
    bool failed = !sql_version(database, &version);
    if (version > RUN_FILE_VERSION) {
        fail(error, "%s: was written by a newer Hotline. Upgrade to read it.", path);
        return NULL;
    }
    g_autoptr(Spectrum) spectrum = g_new0(Spectrum, 1);
    g_auto(index_vec) files = {0};
    read_provenance(database, provenance, &failed);
    read_files(database, spectrum, &files, provenance, &failed);
    read_elements(database, spectrum, &files, &failed);
    read_runs(database, spectrum, &failed);
    if (!failed)
        return g_steal_pointer(&spectrum);
    fail(error, "%s: is cut off, damaged or still packed. Unpack it, or run `hotline run` again.",
         path);
    return NULL;
}
