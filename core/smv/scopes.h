// What the files that flatten a model share: its instances and their names.
#pragma once

#include "smv/design.h"

enum entity_kind {
    ENTITY_GROUP, // an array, or what stands before the dot in a declared name
    ENTITY_INSTANCE,
    ENTITY_VARIABLE,
    ENTITY_DEFINITION, // or a parameter
};

enum lowering {
    LOWER_NEXT = 1,
    LOWER_MARKED = 2,
    LOWERING_COUNT = 4
};

struct entity {
    enum entity_kind kind;
    uint32_t parent;
    uint32_t depth;
    uint32_t number;                // of its variable or its expression
    uint32_t scope;                 // in which a definition is read; an instance's process
    uint32_t line;                  // of a definition's name; 0 for a parameter
    int64_t low, high;              // of a group's indices
    uint32_t terms[LOWERING_COUNT]; // of a definition, plus one; NONE while they are worked out
};

// Entity 0 is main. An entity's number is that of its flat name.
struct scopes {
    Names names;
    VEC(struct entity) entities;
    Names modules;
    index_vec processes;
    struct placed_item *items;
    size_t item_count;
    size_t work; // operators lowered, whether or not they made new terms
};

struct placed_item {
    uint32_t item, instance;
};

// Where an expression is read.
struct context {
    uint32_t scope;
    unsigned lowering;
    uint32_t line; // that has been marked already; NONE to mark only definitions
};

// Makes every instance, variable and definition.
void scopes_declare(Design *design);
void scopes_free(struct scopes *scopes);

// NONE when there is none. `name` may also be an index, such as "[2]".
uint32_t scopes_find(const Design *design, uint32_t parent, const char *name);

uint32_t design_symbol(Design *design, const char *name);

// Whether the process runs in this step.
uint32_t lower_running(Design *design, uint32_t process);

// After an error, each gives TERM_FALSE or 0.
uint32_t lower(Design *design, uint32_t expression, struct context context);
uint32_t lower_truth(Design *design, uint32_t expression, struct context context);
int64_t lower_number(Design *design, uint32_t expression, uint32_t scope);
uint32_t lower_element(Design *design, uint32_t array, int64_t index, uint32_t lexeme);
uint32_t lower_mark(Design *design, uint32_t term, uint32_t line);

// The instance or array that a term stands for; or NONE.
uint32_t term_entity(const Design *design, uint32_t term);

// Operators and functions, with their types checked. `operands` are lowered already.
uint32_t lower_operator(Design *design, enum form form, uint32_t lexeme, uint32_t first,
                        uint32_t second);
uint32_t lower_choice(Design *design, uint32_t lexeme, uint32_t guard, uint32_t chosen,
                      uint32_t otherwise);
uint32_t lower_word(Design *design, const struct expression *expression, struct context context);
uint32_t lower_temporal(Design *design, const struct expression *expression,
                        struct context context);

// The type that holds the values of both; an error if there is none.
struct type lower_common_type(Design *design, uint32_t lexeme, uint32_t first, uint32_t second);

static inline struct type type_of(const Design *design, uint32_t term) {
    return circuit_term(&design->circuit, term)->type;
}

static inline unsigned traits_of(const Design *design, uint32_t term) {
    return circuit_term(&design->circuit, term)->traits;
}

static inline const struct expression *expression_at(const Design *design, uint32_t number) {
    return &design->syntax.expressions.items[number];
}

static inline uint32_t integer_term(Design *design, scalar value) {
    return circuit_constant(&design->circuit, INTEGER_TYPE, value);
}
