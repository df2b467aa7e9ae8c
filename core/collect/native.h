// Runs tasks whose programs were built with --coverage, or that write a coverage file.
#pragma once

#include "collect/task.h"

// Where a test of any language may write lcov, Cobertura or a Go profile: a file, or a folder of
// them.
#define COVERAGE_VARIABLE "HOTLINE_COVERAGE"

// Splits the programs of GoogleTest, Catch2 and doctest into their tests first.
bool native_run(struct session *session, task_vec *tasks, uint32_t jobs, GError **error);

// Reads such a file or folder as one run of that name; NULL, with no error, when nothing is there.
Spectrum *coverage_file_read(const char *path, const char *name, GError **error);
