// Reads CSV and TSV files, as spreadsheets save them.
#pragma once

#include "base/error.h"

#include <stdint.h>

// The rows that are not blank, each a list of cells that ends with NULL.
GPtrArray *sheet_read(const char *path, GError **error);

// The first column that is headed by one of the space-separated names, in any case; or NONE.
uint32_t sheet_column(char *const *heading, const char *names);
