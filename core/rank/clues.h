// The evidence about each line that a failing run covers, as numbers for `combined` to weigh.
#pragma once

#include "rank/branches.h"
#include "rank/ranker.h"

// Each is a name, which weights.json uses, and the kind of evidence.
#define FOR_EACH_CLUE(X)                                         \
    X(SCORE, "score", "coverage")                                \
    X(RANK, "rank", "coverage")                                  \
    X(FAILING_SHARE, "failing share", "coverage")                \
    X(RARITY, "rarity", "coverage")                              \
    X(SMALL_TIE, "small tie", "place")                           \
    X(FUNCTION_SCORE, "function's best score", "place")          \
    X(STARTS_FUNCTION, "starts a function", "place")             \
    X(BRANCH_GAIN, "branch above line", "branches")              \
    X(LONE_BRANCH, "branch above the lines near it", "branches") \
    X(BRANCH_RANK, "rank with branches", "branches")             \
    X(BRANCHES, "number of branches", "branches")                \
    X(ON_STACK, "on the stack", "stack")                         \
    X(STACK_FUNCTION, "function on the stack", "stack")          \
    X(NAMED_FUNCTION, "function in the test's name", "names")    \
    X(NAMED_FILE, "file in the test's name", "names")            \
    X(CONDITION, "condition", "statement")                       \
    X(COMPARISON, "comparison", "statement")                     \
    X(CALL, "call", "statement")                                 \
    X(ASSIGNMENT, "assignment", "statement")                     \
    X(EXIT, "return or jump", "statement")                       \
    X(HEADER, "function header", "statement")                    \
    X(CAUSES, "causes' score", "graph")                          \
    X(EFFECTS, "effects' score", "graph")                        \
    X(IN_SLICE, "in the slice", "graph")                         \
    X(RECENT, "recently changed", "age")                         \
    X(LAST_CHANGE, "among the last changes", "age")              \
    X(CURE, "cure", "probes")                                    \
    X(CLEAN_CURE, "cure that breaks nothing", "probes")          \
    X(ANY_CURE, "any cure", "probes")                            \
    X(NO_CURE, "no cure", "probes")                              \
    X(CURE_NEARBY, "cure nearby", "probes")                      \
    X(FUNCTION_CURE, "cure in its function", "probes")           \
    X(UNCOMMITTED, "uncommitted", "changes")                     \
    X(SINCE_GOOD, "changed since the last good revision", "changes")

#define CLUE_CONSTANT(constant, name, kind) CLUE_##constant,
enum clue {
    FOR_EACH_CLUE(CLUE_CONSTANT) CLUE_COUNT
};

extern const char *const CLUE_NAMES[CLUE_COUNT], *const CLUE_KINDS[CLUE_COUNT];

typedef struct clues {
    const Evidence *evidence;
    index_vec lines; // in the order of their places
    uint32_t *rows;  // of each line of the spectrum, or NONE
    float (*values)[CLUE_COUNT];

    // For the reasons.
    BranchScores branches;
    const struct finding **findings; // by row
    const struct past *past;         // NULL without blame
} Clues;

// Works them out the first time. NULL when cancelled.
const Clues *clues_of(const Evidence *evidence, bool with_blame, struct progress *progress,
                      GError **error);

// Each fills the clues of some kinds.
void clues_from_coverage(Clues *clues);
void clues_from_failures(Clues *clues);
void clues_from_changes(Clues *clues);

// The end of the rows, from `first`, that are in one function.
size_t clues_function_end(const Clues *clues, size_t first);
