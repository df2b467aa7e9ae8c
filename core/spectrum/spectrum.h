// A spectrum: runs, which passed or failed, by elements, which each run covered or did not.
#pragma once

#include "base/names.h"
#include "spectrum/row.h"

enum {
    SPECTRUM_MAX_ELEMENTS = 16 * 1000 * 1000, // in each layer
    SPECTRUM_MAX_LINE = 100 * 1000 * 1000,
};

// Lines are what gets ranked; branches are finer evidence about them.
enum layer {
    LAYER_LINE,
    LAYER_BRANCH,
    LAYER_COUNT
};

enum verdict {
    VERDICT_UNKNOWN,
    VERDICT_PASSED,
    VERDICT_FAILED,
    VERDICT_SKIPPED,
    VERDICT_COUNT
};

struct element {
    uint32_t file;
    uint32_t line;
    uint32_t detail;   // tells a line's branches apart; 0 for a line
    uint32_t function; // NONE when unknown or outside any
};

struct function {
    char *name;
    uint32_t file;
    uint32_t first_line; // 0 when the coverage names each line's function instead
    uint32_t last_line;  // 0 when unknown: it then lasts until the next function
};

struct run {
    char *name;
    char *output; // the failure's message and stack trace, or NULL
    char *origin; // what `hotline run` ran for it: itself, or the program that holds it; or NULL
    enum verdict verdict;
    bool flaky;
    bool has_coverage; // false is not an empty row: such a run takes no part in ranking
    bool unnamed;      // `name` is only its position in the input
    struct row rows[LAYER_COUNT];
};

typedef VEC(struct element) element_vec;

typedef struct spectrum {
    struct names files;
    element_vec elements[LAYER_COUNT];
    VEC(struct function) functions;
    VEC(struct run) runs;
} Spectrum;

void run_clear(struct run *run);

// Whether the run has both a row and a verdict that counts.
static inline bool run_is_usable(const struct run *run) {
    return run->has_coverage && (run->verdict == VERDICT_PASSED || run->verdict == VERDICT_FAILED);
}

// "passed", "failed", "skipped" or "unknown".
const char *verdict_name(enum verdict verdict);
enum verdict verdict_named(const char *name);

void spectrum_free(Spectrum *spectrum);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spectrum, spectrum_free)

static inline const char *spectrum_path(const Spectrum *spectrum, uint32_t file) {
    return spectrum->files.strings.items[file];
}

static inline size_t spectrum_file_count(const Spectrum *spectrum) {
    return spectrum->files.strings.count;
}

static inline const struct element *spectrum_line(const Spectrum *spectrum, uint32_t element) {
    return &spectrum->elements[LAYER_LINE].items[element];
}

static inline size_t spectrum_line_count(const Spectrum *spectrum) {
    return spectrum->elements[LAYER_LINE].count;
}

// A file's lines outside any function count as one.
static inline bool lines_share_function(const Spectrum *spectrum, uint32_t one, uint32_t other) {
    return spectrum_line(spectrum, one)->file == spectrum_line(spectrum, other)->file &&
           spectrum_line(spectrum, one)->function == spectrum_line(spectrum, other)->function;
}

// A layer's elements in the order of their places: by path, line and detail.
struct place_order {
    uint32_t *elements;
    uint32_t *file_start, *file_end; // each file's range in `elements`
};

struct place_order place_order_new(const Spectrum *spectrum, enum layer layer);
void place_order_clear(struct place_order *order);

// The layer's elements on one line of a file.
const uint32_t *place_order_range(const struct place_order *order, const Spectrum *spectrum,
                                  enum layer layer, uint32_t file, uint32_t line, size_t *count);

// In the order of the lines, the one at that place; or NONE.
uint32_t place_order_find(const struct place_order *lines, const Spectrum *spectrum, uint32_t file,
                          uint32_t line);

// Gives each of a file's lines that has no function the innermost one of `functions` around it.
void spectrum_assign_functions(Spectrum *spectrum, const struct place_order *lines, uint32_t file,
                               const index_vec *functions);

// Each file's functions. Free the result with spectrum_functions_free.
index_vec *spectrum_functions_by_file(const Spectrum *spectrum);
void spectrum_functions_free(const Spectrum *spectrum, index_vec *by_file);
