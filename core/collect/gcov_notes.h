// A .gcno file: the flow graph of each function in one object file. gcc's gcov-io.h describes the
// format, which clang also writes.
#pragma once

#include "base/error.h"
#include "base/names.h"

struct gcov_arc {
    uint32_t from, to;
    bool is_counted; // the others lie on a spanning tree, and follow from these
    bool is_fake;    // from a call that may not return
};

struct gcov_line {
    uint32_t block, file, line;
};

// One arc's count follows from those of the other arcs of `block`.
struct gcov_step {
    uint32_t arc, block;
};

struct gcov_function {
    char *name;
    uint32_t ident, file, first_line, last_line;
    uint32_t block_count;
    size_t first_counter, counter_count; // within the object's
    bool is_artificial;
    VEC(struct gcov_arc) arcs;
    VEC(struct gcov_line) lines; // each block's together, in the order in which they run
    VEC(struct gcov_step) steps;
};

struct gcov_notes {
    unsigned version;
    uint32_t stamp;
    bool is_known; // false: a version that only the compiler's own gcov can read
    bool by_clang;
    struct names files;                  // absolute
    VEC(struct gcov_function) functions; // by ident
    size_t counter_count;
};

struct gcov_notes *gcov_notes_read(const char *path, GError **error);
void gcov_notes_free(struct gcov_notes *notes);

// Adds the arc counters of a .gcda file to `counters`, which has room for all of the object's.
// False when the file is cut off, or else `*is_foreign`: it comes from another build.
bool gcov_counters_add(const struct gcov_notes *notes, const char *bytes, size_t length,
                       int64_t *counters, bool *is_foreign);
