// The output of `gcov --json-format`: one document for each object file, alone in a file or, with
// --stdout, several in a row. Only one document is in memory at a time.
#include "base/json.h"
#include "formats/format.h"

#include <string.h>

enum {
    MAX_DOCUMENT = 64 << 20
};

// Finds where one JSON document ends and the next begins.
struct splitter {
    GString *document;
    size_t depth, line;
    bool in_string, escaped;
};

static bool recognise(const char *head, size_t length) {
    if (*head != '{' && *head != '[')
        return false;
    // gcc 9 and 10 write keys in any order, so the version may lie beyond the head.
    return strstr(head, "\"gcc_version\"") || strstr(head, "\"unexecuted_block\"") ||
           strstr(head, "\"blocks_executed\"") ||
           (strstr(head, "\"files\"") && strstr(head, "\"line_number\"") &&
            strstr(head, "\"count\""));
}

static uint32_t line_member(const cJSON *object, const char *key) {
    double line = cJSON_GetNumberValue(json_member(object, key));
    return line >= 1 && line <= SPECTRUM_MAX_LINE ? (uint32_t)line : 0;
}

static bool was_hit(const cJSON *object) {
    return cJSON_GetNumberValue(json_member(object, "count")) != 0;
}

static bool read_file(Builder *builder, const cJSON *source, const char *folder) {
    const char *name = json_text(source, "file");
    if (!name || !cJSON_IsArray(json_member(source, "lines")))
        return false;
    bool is_absolute = name[0] == '/' || (name[0] && name[1] == ':');
    g_autofree char *path =
        folder && !is_absolute ? g_build_filename(folder, name, NULL) : g_strdup(name);
    uint32_t file = builder_file(builder, path);

    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_member(source, "functions")) {
        const char *function = json_text(item, "name");
        if (function)
            builder_function(builder, file, function, line_member(item, "start_line"),
                             line_member(item, "end_line"));
    }
    cJSON_ArrayForEach(item, json_member(source, "lines")) {
        if (!cJSON_IsNumber(json_member(item, "line_number")) ||
            !cJSON_IsNumber(json_member(item, "count")))
            return false;
        uint32_t line = line_member(item, "line_number");
        builder_record(builder, LAYER_LINE, file, line, 0, was_hit(item));
        uint32_t number = 0;
        const cJSON *branch = NULL;
        cJSON_ArrayForEach(branch, json_member(item, "branches"))
            builder_record(builder, LAYER_BRANCH, file, line, number++, was_hit(branch));
    }
    return true;
}

static bool read_document(struct reading *reading, const struct splitter *splitter,
                          GError **error) {
    cJSON *document = cJSON_ParseWithLength(splitter->document->str, splitter->document->len);
    bool ok = cJSON_IsArray(json_member(document, "files"));
    const char *folder = json_text(document, "current_working_directory");
    const cJSON *source = NULL;
    cJSON_ArrayForEach(source, json_member(document, "files"))
        ok = ok && read_file(reading->coverage, source, folder);
    cJSON_Delete(document);
    return ok || fail(error,
                      "%s:%zu: the document that ends here is not valid gcov JSON. Write it again "
                      "with `gcov --json-format`.",
                      stream_path(reading->stream), splitter->line);
}

// Takes bytes up to the end of a document or of the chunk, and returns how many.
static size_t take_bytes(struct splitter *splitter, const char *chunk, size_t length) {
    size_t start = 0;
    for (; splitter->depth == 0 && start < length && chunk[start] != '{'; start++)
        splitter->line += chunk[start] == '\n';
    size_t end = start;
    while (end < length) {
        char byte = chunk[end++];
        if (splitter->in_string) {
            splitter->in_string = splitter->escaped || byte != '"';
            splitter->escaped = !splitter->escaped && byte == '\\';
            continue;
        }
        splitter->in_string = byte == '"';
        splitter->line += byte == '\n';
        splitter->depth += byte == '{';
        if (byte == '}' && --splitter->depth == 0)
            break;
    }
    g_string_append_len(splitter->document, chunk + start, (gssize)(end - start));
    return end;
}

static bool read_gcov_json(struct reading *reading, GError **error) {
    const char *path = stream_path(reading->stream);
    g_autoptr(GString) document = g_string_new(NULL);
    struct splitter splitter = {.document = document, .line = 1};
    builder_select_run(reading->coverage, reading->test_name);
    size_t length = 0;
    for (const char *chunk; (chunk = stream_chunk(reading->stream, &length));)
        for (size_t taken = 0; taken < length;) {
            taken += take_bytes(&splitter, chunk + taken, length - taken);
            if (document->len > MAX_DOCUMENT)
                return fail(error,
                            "%s:%zu: one object's coverage is larger than the limit of %d MiB. "
                            "Convert it to lcov.",
                            path, splitter.line, MAX_DOCUMENT >> 20);
            if (splitter.depth > 0 || document->len == 0)
                continue;
            if (!read_document(reading, &splitter, error))
                return false;
            g_string_truncate(document, 0);
        }
    return stream_check(reading->stream, error) &&
           (splitter.depth == 0 ||
            fail(error, "%s:%zu: the JSON is cut off. Copy the file or run gcov again.", path,
                 splitter.line));
}

const struct format gcov_json_format = {
    .name = "gcov JSON", .role = ROLE_COVERAGE, .recognise = recognise, .read = read_gcov_json};
