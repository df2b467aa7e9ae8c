#include "src/table.h"

#include "base/text.h"

// A longer cell pushes the rest of its own row along, rather than that of every row.
enum {
    WIDEST_COLUMN = 60
};

void table_add(struct table *table, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *cell = g_strdup_vprintf(format, values);
    va_end(values);
    if (!table->cells)
        table->cells = strings_new();
    g_ptr_array_add(table->cells, text_clean(cell));
}

void table_add_headings(struct table *table, const char *words) {
    g_auto(GStrv) headings = g_strsplit(words, " ", -1);
    for (char **heading = headings; *heading; heading++)
        table_add(table, "%s", *heading);
}

void table_write(struct table *table, FILE *out) {
    g_autoptr(GPtrArray) cells = g_steal_pointer(&table->cells);
    size_t columns = strlen(table->alignment);
    g_autofree int *widths = g_new0(int, columns);
    for (size_t i = cells->len; i-- > 0;)
        if (i >= columns || widths[i] > 0)
            widths[i % columns] =
                CLAMP(text_width(cells->pdata[i]), widths[i % columns], WIDEST_COLUMN);

    g_autoptr(GString) row = g_string_new(NULL);
    for (size_t i = 0; i < cells->len; i++) {
        size_t column = i % columns;
        int padding = MAX(widths[column] - text_width(cells->pdata[i]), 0);
        int before = table->alignment[column] == 'r' ? padding : 0;
        if (widths[column] > 0)
            g_string_append_printf(row, "%*s%s%*s  ", before, "", (char *)cells->pdata[i],
                                   padding - before, "");
        if (column + 1 == columns) {
            fprintf(out, "%s\n", g_strchomp(row->str));
            g_string_truncate(row, 0);
        }
    }
}
