// Verdicts as a test report gives them, before they are joined to coverage by name.
#pragma once

#include "base/error.h"
#include "spectrum/spectrum.h"

// A test's output is cut to this many bytes.
enum {
    RESULT_MAX_OUTPUT = 64 << 10
};

struct result {
    char *name;
    char *output;
    enum verdict verdict;
    bool flaky;
};

typedef VEC(struct result) result_vec;

void results_clear(result_vec *results);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(result_vec, results_clear)

// Appends to a test's output, up to the limit.
void output_append(GString *output, const char *text, size_t length);

// A plain copy of the start and end of a test's output, within the limit; less for a test that
// passed, and NULL when there is none.
char *output_excerpt(const char *output, enum verdict verdict);

// Gives the collected output to the result, and empties it.
void result_take_output(struct result *result, GString *output);
