#pragma once

#include "spectrum/builder.h"

// Has the compiler's own gcov read counters of a version that we do not know, and covers their
// lines in the builder's selected run.
bool gcov_tool_cover(Builder *builder, const char *notes_path, unsigned version,
                     const char *counters, size_t length, GError **error);
