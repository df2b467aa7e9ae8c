// GZoltar's list of a matrix's columns. Version 1.7 has a "name" header, then lines such as
// "org.x$Foo$Inner#run(int,java.lang.String):12"; older ones have "org.x.Foo$Inner#12".
// Our own export of other languages has a path for the class: "src/max.c#max:12".
#include "base/text.h"
#include "formats/format.h"

struct column {
    const char *type, *type_end;
    const char *method, *method_end; // empty in the old form
    uint32_t line;
    bool is_old, is_path;
};

static bool parse_column(const char *text, const char *end, struct column *column) {
    while (end > text && strchr(" \t\",;", end[-1]))
        end--;
    text += *text == '"';
    const char *hash = text < end ? memrchr(text, '#', (size_t)(end - text)) : NULL;
    const char *digits = end;
    while (digits > text && g_ascii_isdigit(digits[-1]))
        digits--;
    if (!hash || hash == text || digits == end || (digits - 1 != hash && digits[-1] != ':'))
        return false;
    bool is_path = memchr(text, '/', (size_t)(hash - text)) && digits - 1 != hash;
    if (!is_path && strcspn(text, " /") < (size_t)(hash - text))
        return false;
    *column = (struct column){.type = text,
                              .type_end = hash,
                              .method = hash + 1,
                              .method_end = MAX(hash + 1, digits - 1),
                              .is_old = digits - 1 == hash,
                              .is_path = is_path};
    return text_read_uint(&digits, &column->line) && column->line <= SPECTRUM_MAX_LINE;
}

static const char *skip_header(const char *text) {
    const char *rest = text_after(text + (*text == '"'), "name");
    rest = rest ? rest + strspn(rest, "\" \t,;") : NULL;
    return rest && (!*rest || *rest == '\r' || *rest == '\n') ? rest + strspn(rest, " \t\r\n")
                                                              : text;
}

static bool recognise(const char *head, size_t length) {
    struct column column;
    head = skip_header(head);
    size_t line = strcspn(head, "\r\n");
    return parse_column(head, head + line, &column) && !g_str_has_prefix(head, "//") &&
           *head != '#';
}

static void assign(GString *text, const char *start, const char *end) {
    g_string_append_len(g_string_truncate(text, 0), start, end - start);
}

// The class's own name starts after the package, which 1.7 ends with a dollar.
static const char *class_start(const struct column *column) {
    size_t length = (size_t)(column->type_end - column->type);
    const char *before =
        column->is_old ? memrchr(column->type, '.', length) : memchr(column->type, '$', length);
    return before ? before + 1 : column->type;
}

static void write_path(const struct column *column, GString *path) {
    const char *name = class_start(column);
    g_string_truncate(path, 0);
    for (const char *at = column->type; at < column->type_end && (at <= name || *at != '$'); at++)
        if (at >= name || (*at != '.' && *at != '$'))
            g_string_append_c(path, *at);
        else if (path->len > 0)
            g_string_append_c(path, '/');
    g_string_append(path, ".java");
}

// "Foo.Inner.run(int, String)".
static void write_method(const struct column *column, GString *name) {
    const char *type = class_start(column);
    assign(name, type, column->type_end);
    g_strdelimit(name->str, "$", '.');
    g_string_append_c(name, '.');
    size_t word = name->len;
    for (const char *at = column->method; at < column->method_end; at++) {
        if (*at == '.') {
            g_string_truncate(name, word);
            continue;
        }
        // A spreadsheet that saved the file again has split it at the commas.
        if (strchr(",;\t", *at))
            g_string_append(name, ", ");
        else if (*at != '"' && *at != ' ')
            g_string_append_c(name, *at);
        if (strchr("(,;\t", *at))
            word = name->len;
    }
}

// Adds each column's line to the coverage, and its element to `reading->columns`.
static bool read_spectra(struct reading *reading, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) owner = g_string_new(NULL); // the class and method of the line before
    uint32_t file = NONE;
    uint32_t function = NONE;
    size_t length = 0;
    for (const char *line; (line = stream_line(reading->stream, &length));) {
        const char *start = text_skip_space(line);
        struct column column;
        if (!*(reading->columns.count == 0 ? skip_header(start) : start))
            continue;
        if (!parse_column(start, line + length, &column))
            return stream_fail(reading->stream, error,
                               "\"%.80s\" does not name a line, or is cut off. Run GZoltar again "
                               "with line granularity.",
                               start);
        size_t owner_length = (size_t)(column.method_end - column.type);
        if (owner->len != owner_length || memcmp(owner->str, column.type, owner_length) != 0) {
            assign(owner, column.type, column.method_end);
            if (column.is_path)
                assign(text, column.type, column.type_end);
            else
                write_path(&column, text);
            file = builder_file(reading->coverage, text->str);
            if (column.is_path)
                assign(text, column.method, column.method_end);
            else
                write_method(&column, text);
            function = column.method < column.method_end
                           ? builder_function(reading->coverage, file, text->str, 0, 0)
                           : NONE;
        }
        uint32_t element = builder_element(reading->coverage, LAYER_LINE, file, column.line, 0);
        builder_set_function(reading->coverage, element, function);
        VEC_PUSH(&reading->columns, element);
    }
    return true;
}

const struct format gzoltar_spectra_format = {.name = "GZoltar spectra",
                                              .role = ROLE_COMPANION,
                                              .recognise = recognise,
                                              .read = read_spectra};
