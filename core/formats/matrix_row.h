// One row of a GZoltar matrix: "0 1 1 0 +".
#pragma once

#include "spectrum/spectrum.h"

// Sets a bit in the zeroed `bits` for each covered cell, up to `columns` of them, and counts the
// cells. Returns VERDICT_UNKNOWN when the line does not end in a verdict or has other characters.
enum verdict matrix_row_parse(const char *line, size_t length, size_t columns, uint64_t *bits,
                              size_t *cells);
