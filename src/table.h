// Lines up columns of text for a report. Cells are made safe for a terminal.
#pragma once

#include <glib.h>
#include <stdio.h>

struct table {
    const char *alignment; // 'l' or 'r' for each column
    GPtrArray *cells;
};

// Adds the next cell, row by row.
void table_add(struct table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Adds a cell for each of the space-separated words.
void table_add_headings(struct table *table, const char *words);

// Writes the table, without columns that are empty below their heading, and frees its cells.
void table_write(struct table *table, FILE *out);
