// The table of input formats. A format is one file that defines a `struct format`, and one row in
// format.c.
#pragma once

#include "base/stream.h"
#include "spectrum/builder.h"
#include "spectrum/results.h"
#include "spectrum/run_file.h"

struct input {
    char *path;
    const struct format *format;
    char *test_name; // the test that the file stands for, if its contents name none
    Stream *piped;   // kept from recognition, for a file that cannot be opened twice
    bool was_read;
};

typedef VEC(struct input) input_vec;

// What a reader reads from, and adds to.
struct reading {
    Stream *stream;
    const char *test_name;
    input_vec *inputs; // all of them, for formats that span several files
    struct progress *progress;
    Builder *coverage;
    result_vec results;
    index_vec columns;      // the element of each column of a matrix
    GPtrArray *provenances; // of the run files read
    GPtrArray *warnings;
};

enum format_role {
    ROLE_COVERAGE, // its files can be read side by side
    ROLE_MATRIX,   // coverage and verdicts, perhaps with companions
    ROLE_COMPANION,
    ROLE_RESULTS,
    ROLE_FAILURES, // results that list only the failing tests
};

struct format {
    const char *name;
    enum format_role role;
    // Sees the file's first kilobytes, from the first character that is not white space.
    bool (*recognise)(const char *head, size_t length);
    bool (*read)(struct reading *reading, GError **error);
};

extern const struct format lcov_format, gcov_json_format, coverage_py_format, gzoltar_matrix_format,
    gzoltar_spectra_format, gzoltar_tests_format, cobertura_format, go_profile_format, run_format,
    junit_format, tap_format, traces_format, log_format;

// Ends with NULL.
extern const struct format *const FORMATS[];

// NULL when the file is in none of the formats.
const struct format *format_recognise(const Stream *stream);

// "lcov, gcov JSON, ...".
char *format_names(void);

// Whether any line of `head` satisfies `test`, which sees it without its indentation.
bool head_has_line(const char *head, bool (*test)(const char *line));

// Opens the input and runs its format's reader.
bool input_read(struct input *input, struct reading *reading, GError **error);

// Warns of what is missing from the spectrum that some run files make.
void run_format_warn(const Spectrum *spectrum, const GPtrArray *provenances, GPtrArray *warnings);
