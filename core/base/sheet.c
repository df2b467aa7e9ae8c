#include "base/sheet.h"

#include "base/stream.h"
#include "base/text.h"
#include "base/vec.h"

#include <csv.h>

struct table {
    GPtrArray *rows; // of lists of cells
    GStrvBuilder *row;
    bool has_text;
};

static void end_cell(void *text, size_t length, void *context) {
    struct table *table = context;
    g_autofree char *cell = g_strndup(text ? text : "", length);
    g_strv_builder_add(table->row, cell);
    table->has_text |= length > 0;
}

static void end_row(int ending, void *context) {
    struct table *table = context;
    g_auto(GStrv) cells = g_strv_builder_end(table->row);
    if (table->has_text)
        g_ptr_array_add(table->rows, g_steal_pointer(&cells));
    table->has_text = false;
}

// The first line shows the separator. Unless a TSV quotes every cell, its quotes are plain text.
GPtrArray *sheet_read(const char *path, GError **error) {
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GStrvBuilder) row = g_strv_builder_new();
    struct table table = {rows, row, false};
    struct csv_parser parser;
    csv_init(&parser, 0);
    size_t length = 0;
    for (char *line; stream && (line = stream_line(stream, &length));) {
        const char *separator = strchr(line, '\t') ? "\t" : strpbrk(line, ",;");
        if (rows->len == 0 && separator) {
            csv_set_delim(&parser, (unsigned char)*separator);
            csv_set_quote(&parser, *separator == '\t' && !strstr(line, "\"\t\"") ? '\0' : '"');
        }
        line[length] = '\n';
        csv_parse(&parser, line, length + 1, end_cell, end_row, &table);
    }
    csv_fini(&parser, end_cell, end_row, &table);
    csv_free(&parser);
    return stream && stream_check(stream, error) ? g_steal_pointer(&rows) : NULL;
}

uint32_t sheet_column(char *const *heading, const char *names) {
    for (uint32_t column = 0; heading[column]; column++) {
        g_autofree char *name = g_ascii_strdown(heading[column], -1);
        if (text_is_one_of(name, names))
            return column;
    }
    return NONE;
}
