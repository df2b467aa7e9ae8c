// The copy of the project, with switches written into its files.
#pragma once

#include "probe/plan.h"
#include "probe/sites.h"

struct probed_file {
    char *path; // relative to the root
    Document *document;
    size_t first, end; // its changes
    bool is_stale;     // on disk
};

typedef struct rewriting {
    const char *root;
    Names paths;
    VEC(struct probed_file) files;
    change_vec changes;
} Rewriting;

// Finds the changes on the plan's lines.
Rewriting rewriting_new(const Plan *plan);
void rewriting_clear(Rewriting *rewriting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rewriting, rewriting_clear)

// Writes the files that have changed since the last time.
bool rewriting_write(Rewriting *rewriting, GError **error);

// Drops the changes that a compiler's output complains of. False when it names none.
bool rewriting_drop(Rewriting *rewriting, const char *output);
