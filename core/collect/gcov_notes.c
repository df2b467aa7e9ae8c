#include "collect/gcov_notes.h"

#include "collect/gcov_flow.h"

#include <string.h>

enum {
    NOTES_MAGIC = 0x67636e6f,
    DATA_MAGIC = 0x67636461,
    TAG_FUNCTION = 0x01000000,
    TAG_BLOCKS = 0x01410000,
    TAG_ARCS = 0x01430000,
    TAG_LINES = 0x01450000,
    TAG_ARC_COUNTERS = 0x01a10000,
    ARC_ON_TREE = 1,
    ARC_FAKE = 2,

    CLANGS_OLD_VERSION = 4,
    OLDEST_GCC = 11,
    NEWEST_GCC = 16,
    COUNTS_IN_BYTES = 12, // from this version on; before it, lengths are in words
};

// Reads 32-bit words and strings. Past the end it reads zeros and sets `overrun`.
struct reader {
    const char *at, *end;
    unsigned version; // gcc's major version, or the one that clang imitates
    bool overrun;
};

struct parser {
    struct gcov_notes *notes;
    const char *path;
    char *folder;           // where the compiler ran; NULL if the file does not say
    struct names spellings; // of source files, as the compiler was given them
    index_vec files;        // of each spelling
};

static uint32_t read_word(struct reader *reader) {
    uint32_t word = 0;
    if ((size_t)(reader->end - reader->at) < sizeof word) {
        reader->overrun = true;
        return 0;
    }
    memcpy(&word, reader->at, sizeof word);
    reader->at += sizeof word;
    return word;
}

static struct reader take_bytes(struct reader *reader, size_t length) {
    size_t left = (size_t)(reader->end - reader->at);
    struct reader part = {
        .at = reader->at, .end = reader->at + MIN(length, left), .version = reader->version};
    reader->overrun |= length > left;
    reader->at = part.end;
    return part;
}

static size_t in_bytes(const struct reader *reader, uint32_t length) {
    return reader->version >= COUNTS_IN_BYTES ? length : length * sizeof(uint32_t);
}

static const char *read_string(struct reader *reader) {
    struct reader text = take_bytes(reader, in_bytes(reader, read_word(reader)));
    return text.at < text.end && text.end[-1] == '\0' ? text.at : "";
}

static bool read_header(struct reader *reader, uint32_t magic, uint32_t *stamp) {
    bool is_right = read_word(reader) == magic;
    // "B22*" is 12.2, and "408*" is 4.8.
    uint32_t version = read_word(reader);
    unsigned first = version >> 24;
    reader->version =
        first >= 'A' ? (first - 'A') * 10 + (version >> 16 & UINT8_MAX) - '0' : first - '0';
    *stamp = read_word(reader);
    if (reader->version >= COUNTS_IN_BYTES)
        read_word(reader);
    return is_right && !reader->overrun;
}

// A run of zero counters has a `*length` but an empty record.
static bool read_record(struct reader *reader, uint32_t *tag, size_t *length,
                        struct reader *record) {
    if (reader->at == reader->end || (*tag = read_word(reader)) == 0)
        return false;
    uint32_t stated = read_word(reader);
    bool is_all_zero = stated > INT32_MAX;
    *length = in_bytes(reader, is_all_zero ? -stated : stated);
    *record = take_bytes(reader, is_all_zero ? 0 : *length);
    return !reader->overrun;
}

// clang does not say where it ran. That is the object's folder, or one above it.
static char *locate_source(const struct parser *parser, const char *name) {
    if (parser->folder || name[0] == '/')
        return g_canonicalize_filename(name, parser->folder);
    g_autofree char *folder = g_strdup(parser->path);
    for (char *slash; (slash = strrchr(folder, '/')) && slash > folder;) {
        *slash = '\0';
        g_autofree char *path = g_canonicalize_filename(name, folder);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return g_strdup(name);
}

static uint32_t file_named(struct parser *parser, const char *name) {
    uint32_t spelling = names_add(&parser->spellings, name);
    if (spelling == parser->files.count) {
        g_autofree char *path = locate_source(parser, name);
        VEC_PUSH(&parser->files, names_add(&parser->notes->files, path));
    }
    return parser->files.items[spelling];
}

static void read_function(struct parser *parser, struct reader *record) {
    bool is_modern = record->version >= OLDEST_GCC;
    struct gcov_function function = {.ident = read_word(record),
                                     .first_counter = parser->notes->counter_count};
    take_bytes(record, 2 * sizeof(uint32_t)); // checksums, which the stamp makes unnecessary
    function.name = g_strdup(read_string(record));
    function.is_artificial = is_modern && read_word(record);
    function.file = file_named(parser, read_string(record));
    function.first_line = read_word(record);
    if (is_modern && !parser->notes->by_clang) {
        read_word(record);
        function.last_line = read_word(record);
    }
    VEC_PUSH(&parser->notes->functions, function);
}

static bool read_arcs(struct gcov_notes *notes, struct gcov_function *function,
                      struct reader *record) {
    uint32_t from = read_word(record);
    while (record->at < record->end && !record->overrun) {
        uint32_t to = read_word(record);
        uint32_t flags = read_word(record);
        if (from >= function->block_count || to >= function->block_count)
            return false;
        VEC_PUSH(&function->arcs, (struct gcov_arc){.from = from,
                                                    .to = to,
                                                    .is_counted = !(flags & ARC_ON_TREE),
                                                    .is_fake = flags & ARC_FAKE});
        function->counter_count += !(flags & ARC_ON_TREE);
        notes->counter_count += !(flags & ARC_ON_TREE);
    }
    return true;
}

// A zero is followed by the name of the file that the next lines are in, or by none at the end.
static bool read_lines(struct parser *parser, struct gcov_function *function,
                       struct reader *record) {
    struct gcov_line line = {.block = read_word(record), .file = function->file};
    while (!record->overrun && line.block < function->block_count) {
        if ((line.line = read_word(record))) {
            VEC_PUSH(&function->lines, line);
            continue;
        }
        const char *name = read_string(record);
        if (!*name)
            return true;
        line.file = file_named(parser, name);
    }
    return false;
}

static bool read_records(struct parser *parser, struct reader *reader) {
    struct gcov_notes *notes = parser->notes;
    uint32_t tag = 0;
    size_t length = 0;
    for (struct reader record; read_record(reader, &tag, &length, &record);) {
        struct gcov_function *function =
            notes->functions.count ? VEC_LAST(&notes->functions) : NULL;
        bool ok = true;
        if (tag == TAG_FUNCTION)
            read_function(parser, &record);
        else if (function && tag == TAG_BLOCKS && function->block_count == 0)
            function->block_count = reader->version >= OLDEST_GCC
                                        ? read_word(&record)
                                        : (uint32_t)(length / sizeof(uint32_t));
        else if (function && tag == TAG_ARCS)
            ok = read_arcs(notes, function, &record);
        else if (function && tag == TAG_LINES)
            ok = read_lines(parser, function, &record);
        // Each block has arcs, which are still to come.
        if (!ok || record.overrun ||
            (tag == TAG_BLOCKS && function &&
             function->block_count > (size_t)(reader->end - reader->at)))
            return false;
    }
    return !reader->overrun;
}

static int compare_idents(const void *left, const void *right) {
    return ORDER(((const struct gcov_function *)left)->ident,
                 ((const struct gcov_function *)right)->ident);
}

static bool parse(struct parser *parser, struct reader *reader) {
    struct gcov_notes *notes = parser->notes;
    if (!read_header(reader, NOTES_MAGIC, &notes->stamp))
        return false;
    notes->version = reader->version;
    notes->is_known = reader->version == CLANGS_OLD_VERSION ||
                      (reader->version >= OLDEST_GCC && reader->version <= NEWEST_GCC);
    if (!notes->is_known)
        return true;
    const char *folder = reader->version >= OLDEST_GCC ? read_string(reader) : "";
    if (reader->version >= OLDEST_GCC)
        read_word(reader);
    notes->by_clang = folder[0] != '/';
    parser->folder = notes->by_clang ? NULL : (char *)folder;
    if (!read_records(parser, reader))
        return false;
    VEC_EACH(function, &notes->functions)
        gcov_flow_plan(function);
    VEC_SORT(&notes->functions, compare_idents);
    return true;
}

struct gcov_notes *gcov_notes_read(const char *path, GError **error) {
    g_autofree char *bytes = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &bytes, &length, NULL)) {
        fail(error,
             "%s: is missing, but the tests wrote counters for it. Build them again, and keep the "
             ".gcno files.",
             path);
        return NULL;
    }
    struct parser parser = {.notes = g_new0(struct gcov_notes, 1), .path = path};
    if (!parse(&parser, &(struct reader){.at = bytes, .end = bytes + length})) {
        fail(error, "%s: is cut off or damaged. Build the tests again.", path);
        g_clear_pointer(&parser.notes, gcov_notes_free);
    }
    names_clear(&parser.spellings);
    VEC_FREE(&parser.files);
    return parser.notes;
}

void gcov_notes_free(struct gcov_notes *notes) {
    VEC_EACH(function, &notes->functions) {
        g_free(function->name);
        VEC_FREE(&function->arcs);
        VEC_FREE(&function->lines);
        VEC_FREE(&function->steps);
    }
    VEC_FREE(&notes->functions);
    names_clear(&notes->files);
    g_free(notes);
}

bool gcov_counters_add(const struct gcov_notes *notes, const char *bytes, size_t length,
                       int64_t *counters, bool *is_foreign) {
    struct reader reader = {.at = bytes, .end = bytes + length};
    uint32_t stamp = 0;
    if (!read_header(&reader, DATA_MAGIC, &stamp))
        return false;
    *is_foreign = stamp != notes->stamp || reader.version != notes->version;
    const struct gcov_function *function = NULL;
    uint32_t tag = 0;
    for (struct reader record;
         !*is_foreign && notes->is_known && read_record(&reader, &tag, &length, &record);) {
        if (tag == TAG_FUNCTION) {
            struct gcov_function wanted = {.ident = read_word(&record)};
            function = record.overrun || !notes->functions.count
                           ? NULL
                           : bsearch(&wanted, notes->functions.items, notes->functions.count,
                                     sizeof wanted, compare_idents);
        } else if (tag == TAG_ARC_COUNTERS && function) {
            *is_foreign = length != function->counter_count * sizeof(int64_t);
            for (size_t i = function->first_counter; !*is_foreign && record.at < record.end; i++) {
                uint64_t low = read_word(&record);
                counters[i] =
                    (int64_t)((uint64_t)counters[i] + low + ((uint64_t)read_word(&record) << 32));
            }
        }
    }
    return !*is_foreign && !reader.overrun;
}
