// The commits that most likely brought the fault in. A commit's score is its share of the
// squared suspicion of the lines that it changed last, so that size alone does not win.
#pragma once

#include "rank/past.h"

// One of a commit's files, with the suspects that it left there.
struct touched_file {
    uint32_t file;
    const char *path; // as it was then
    struct commit_note note;
    index_vec lines, numbers; // each suspect, and its line number then
};

struct suspect_commit {
    const char *id; // NULL for the changes that are not committed
    double score;
    uint32_t rank_best, rank_worst;
    VEC(struct touched_file) files; // the one with the most suspicious line first
};

typedef VEC(struct suspect_commit) Commits;

#define NO_COMMITS                                                                          \
    "No commit is known for any suspect. That takes a failing test, and the project's git " \
    "history; deepen a shallow clone with `git fetch --unshallow`."

// NULL when cancelled.
Commits *commits_new(const struct method *method, const Evidence *evidence,
                     struct progress *progress, GError **error);
void commits_free(Commits *commits);
