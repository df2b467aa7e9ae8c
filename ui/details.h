// What is too slow to work out while a key waits: highlighting, blame and the state of the working
// tree. Asking starts the work; the answer is there on a later frame.
#pragma once

#include "analysis/analysis.h"
#include "repo/blame.h"

struct details;

// Finished work writes to the eventfd `wake`.
struct details *details_new(int wake);

// Frees nothing and returns false while work that cannot be cancelled is under way.
bool details_free(struct details *details);

// Takes in finished work.
void details_collect(struct details *details);

// Forgets what git said, after something that may have changed it.
void details_forget_history(struct details *details);

// A token for each byte of the document, or NULL.
const uint8_t *details_tokens(struct details *details, const char *path, Document *document);

// NULL while unknown. `line` is a line of the committed file.
const struct blame *details_blame(struct details *details, const Analysis *analysis,
                                  const char *path, uint32_t line);

// The branch, with a star if there are uncommitted changes; NULL while unknown.
const char *details_branch(struct details *details, const Analysis *analysis);
