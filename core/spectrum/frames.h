// The places that a failure's output names: its stack trace, or where an assertion failed.
#pragma once

#include "base/names.h"

struct trace_frame {
    char *path; // as the output has it; for Java, with the folders of its package
    uint32_t line;
    char *function; // may be NULL
};

typedef VEC(struct trace_frame) trace_vec;

// Innermost first. `output` may be NULL.
trace_vec trace_read(const char *output);

void trace_vec_clear(trace_vec *trace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trace_vec, trace_vec_clear)

// Finds files by the ends of their paths.
typedef struct file_finder {
    const Names *files;
    GHashTable *by_name;
} FileFinder;

FileFinder file_finder_new(const Names *files);
void file_finder_clear(FileFinder *finder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FileFinder, file_finder_clear)

// The one file whose path ends with this one, or with which this one ends; else NONE.
uint32_t file_finder_find(const FileFinder *finder, const char *path);
