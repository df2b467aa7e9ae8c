// What one file's syntax says of how its lines affect each other. Links within a function are
// complete. Those to other functions are left as mentions of names, for core/graph to join up.
#pragma once

#include "base/names.h"
#include "syntax/tree.h"

// What stands on a line, as bits.
enum trait {
    TRAIT_CONDITION = 1,
    TRAIT_LOOP = 2,
    TRAIT_RETURN = 4,
    TRAIT_JUMP = 8,
    TRAIT_ASSIGNMENT = 16,
    TRAIT_CALL = 32,
    TRAIT_HEADER = 64, // of a function
    TRAIT_COMPARISON = 128,
};

struct link {
    uint32_t from, to;
    uint32_t name;    // of the variable; NONE for control
    uint32_t routine; // unless NONE, `from` is its entry
    bool is_guarded;  // the value is set only if a condition on the same line holds
};

enum mention_kind {
    MENTION_READ, // of a field or a global
    MENTION_WRITE,
    MENTION_CALL,
    MENTION_CALL_FOR_VALUE,
};

struct mention {
    enum mention_kind kind;
    uint32_t name, line, routine;
};

struct routine {
    uint32_t name; // NONE without one
    uint32_t first_line, body_line, last_line;
    index_vec returns;
};

typedef struct flow {
    Names names;
    VEC(struct link) links;
    VEC(struct mention) mentions;
    VEC(struct routine) routines;
    uint32_t line_count;
    uint8_t *traits; // by line number
    uint32_t *heads; // by line number, the line on which its statement starts; 0 without code
} Flow;

// NULL for a language that has no rules for it.
Flow *flow_new(const Tree *tree);
void flow_free(Flow *flow);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flow, flow_free)
