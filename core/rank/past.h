// What git says of the suspicious lines.
#pragma once

#include "rank/clues.h"
#include "repo/lineage.h"

typedef struct past {
    index_vec lines;        // the most suspicious ones that are committed
    struct origin *origins; // of each
    VEC(int64_t) times;     // of their commits, each once, the newest first
} Past;

// Blames them the first time. NULL when cancelled.
const Past *past_of(const Evidence *evidence, struct progress *progress, GError **error);

// NULL for a line that was not blamed, or is too old.
const struct origin *past_origin(const Past *past, uint32_t line);

static inline const char *history_tip(const struct history *history) {
    return history->commit ? history->commit : REPO_HEAD;
}
