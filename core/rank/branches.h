// Branches as finer evidence about their lines: a condition that every test runs is suspicious if
// only the failing ones take one of its ways.
#pragma once

#include "rank/evidence.h"

typedef struct branch_scores {
    uint32_t *ef, *ep; // for each branch
    uint32_t *best;    // for each line, its branch with the highest Ochiai score, or NONE
    float *scores;     // for each line, that score; 0 without a branch that a failing run takes
} BranchScores;

BranchScores branch_scores_new(const Evidence *evidence);
void branch_scores_clear(BranchScores *scores);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BranchScores, branch_scores_clear)
