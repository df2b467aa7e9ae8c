// What a path must show to violate a specification: its negation, pushed inward to the facts.
#pragma once

#include "base/vec.h"
#include "smv/lexer.h"

enum goal_kind {
    GOAL_FACT,
    GOAL_AND,
    GOAL_OR,
    GOAL_NEXT,
    GOAL_UNTIL,
    GOAL_RELEASE,
    GOAL_YESTERDAY,
    GOAL_WEAK_YESTERDAY,
    GOAL_SINCE,
    GOAL_TRIGGERED,
};

// Those with one operand have it twice. A fact's number is `first`.
struct subgoal {
    enum goal_kind kind;
    uint32_t first, second;
    bool on_all_paths;
    bool needs_all; // so do the parts without which it cannot hold
};

typedef struct goal {
    VEC(struct subgoal) parts; // each after its operands; the last is the whole
    enum form kind;
    uint32_t past_depth;
    bool reads_step;    // an input or next(), which a path's last state lacks
    bool may_need_tree; // one path that shows it proves it, but there may be none
    bool has_choice;    // between temporal parts of CTL, where NuSMV may end its trace
} Goal;

// Whether it speaks of all paths, so that one proves nothing.
static inline bool goal_needs_all(const Goal *goal) {
    return VEC_LAST(&goal->parts)->needs_all;
}

struct design;

// Adds the facts that it needs. Returns what is wrong with the formula, or NULL. It recurses.
const char *goal_build(Goal *goal, struct design *design, enum form kind, uint32_t term);
void goal_clear(Goal *goal);

// Each position of a path has a bitset of its true facts, of so many words.
struct fact_rows {
    const uint64_t *rows;
    size_t words, length;
};

// With a `loop`, the path goes from its last position back to that one forever. With NONE, the goal
// must hold however the path goes on.
bool goal_holds(const Goal *goal, struct fact_rows path, uint32_t loop);
