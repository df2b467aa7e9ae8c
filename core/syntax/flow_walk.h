// What the two halves of the walk over a file share: its statements, and its names.
#pragma once

#include "syntax/reaching.h"

enum construct {
    CONSTRUCT_NONE,
    CONSTRUCT_FUNCTION,
    CONSTRUCT_BODY,
    CONSTRUCT_CHOICE,
    CONSTRUCT_LOOP,
    CONSTRUCT_ARM,
    CONSTRUCT_RETURN,
    CONSTRUCT_EXIT,
    CONSTRUCT_BREAK,
    CONSTRUCT_ASSIGNMENT,
    CONSTRUCT_DECLARATION,
    CONSTRUCT_GLOBAL,
    CONSTRUCT_FIELD,
    CONSTRUCT_PART,
    CONSTRUCT_CALL,
};

// A node that the walk is inside.
struct frame {
    TSNode node;
    enum construct construct;
    uint32_t head;      // the line of its statement
    uint32_t guard;     // the line that decides whether what comes next runs; 0 for the entry
    uint32_t condition; // that of its arms
    uint32_t escape;    // the condition of a jump out of it, or 0
    bool escapes_function;
    uint32_t last_arm; // of its own, so far
    uint32_t routine, arm, loop;
    uint32_t scope_start, scope_end;
};

struct walk {
    const Tree *tree;
    const struct flow_rules *rules;
    const uint8_t *constructs; // by symbol
    Flow *flow;
    VEC(struct frame) frames;
    region_vec arms, loops;
    VEC(struct variable) variables;
    index_vec visible; // by name, the innermost variable or NONE
    GHashTable *roles; // of names that lie ahead, by node
};

static inline enum construct construct_of(const struct walk *walk, TSNode node) {
    return ts_node_is_null(node) ? CONSTRUCT_NONE : walk->constructs[ts_node_symbol(node)];
}

// NONE for a null node.
uint32_t walk_name(struct walk *walk, TSNode node);

// Notes what the innermost frame's node does with names, or what that leaf is.
void walk_note_names(struct walk *walk);
