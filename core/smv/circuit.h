// Flat expressions, as terms that share their operands. A term comes after its operands, so a
// list of terms is evaluated in one pass, without recursion.
#pragma once

#include "base/tuples.h"

// Holds any truth value, integer, word or symbol, and UNDEFINED.
__extension__ typedef __int128 scalar;

#define FIRST_SYMBOL ((scalar)1 << 80)

// Not known yet, or at fault, like a division by zero or a case without a true guard.
#define UNDEFINED ((scalar)1 << 90)

enum operation {
    OP_CONSTANT,
    OP_VARIABLE,

    OP_NOT,
    OP_AND,
    OP_OR,
    OP_IMPLIES,
    OP_IF,
    OP_MARK, // its first operand, which stands on the line that the second gives
    OP_EQUAL,
    OP_LESS,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MOD,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_LEFT,
    OP_RIGHT,
    OP_CAST,

    // A set's value is the term that gives its members.
    OP_RANGE,
    OP_UNION,
    OP_IN,
    OP_ASSIGN,

    // The third operand is the quantifier: 'A', 'E' or 0. These are never evaluated.
    OP_NEXT,
    OP_UNTIL,
    OP_PREVIOUS,
    OP_SINCE,
};

enum sort {
    SORT_BOOLEAN,
    SORT_INTEGER,
    SORT_SYMBOL, // or integer
    SORT_UNSIGNED,
    SORT_SIGNED,
    SORT_PART, // an instance or an array
    SORT_ANY,  // of UNDEFINED
};

enum term_trait {
    IS_SET = 1,
    IS_TEMPORAL = 2,
    READS_INPUT = 4,
    READS_NEXT = 8,
};

struct type {
    uint8_t sort, width;
};

struct term {
    uint8_t operation, traits;
    struct type type;
    uint32_t operands[3]; // TERM_FALSE where unused. A constant's bits, or a variable's number.
};

enum {
    TERM_FALSE,
    TERM_TRUE,
    TERM_UNDEFINED
};

#define BOOLEAN_TYPE ((struct type){SORT_BOOLEAN, 0})
#define INTEGER_TYPE ((struct type){SORT_INTEGER, 0})

typedef struct circuit {
    Tuples terms;
    VEC(scalar) constants; // for each term: its value if that is fixed, or UNDEFINED
    index_vec set_sizes;   // for each term: the ranges that its members may come from
} Circuit;

void circuit_begin(Circuit *circuit);
void circuit_clear(Circuit *circuit);

static inline const struct term *circuit_term(const Circuit *circuit, uint32_t number) {
    return (const struct term *)circuit->terms.words + number;
}

uint32_t circuit_constant(Circuit *circuit, struct type type, scalar value);
uint32_t circuit_variable(Circuit *circuit, struct type type, uint32_t variable, uint8_t traits);

// Equal terms are one, and what is fixed is worked out.
uint32_t circuit_add(Circuit *circuit, enum operation operation, struct type type, uint32_t first,
                     uint32_t second, uint32_t third);

static inline uint32_t circuit_logic(Circuit *circuit, enum operation operation, uint32_t first,
                                     uint32_t second) {
    return circuit_add(circuit, operation, BOOLEAN_TYPE, first, second, TERM_FALSE);
}

static inline uint32_t circuit_not(Circuit *circuit, uint32_t operand) {
    return circuit_logic(circuit, OP_NOT, operand, TERM_FALSE);
}

// The terms that must be evaluated for the roots, in order.
index_vec circuit_cone(const Circuit *circuit, const uint32_t *roots, size_t count);

// `values` has one for each term. It starts as a copy of the constants.
void circuit_evaluate(const Circuit *circuit, const uint32_t *terms, size_t count, scalar *values);

scalar scalar_wrap(scalar value, struct type type);

// Whole numbers or symbols from `low` to `high`, which come after `before` others.
struct span {
    scalar low, high, before;
};

typedef VEC(struct span) span_vec;

// Appends the value, or the set's members, of a term whose value is defined.
void circuit_members(const Circuit *circuit, uint32_t term, const scalar *values, span_vec *spans);

// Sorts and joins them, as the rest need.
void spans_settle(span_vec *spans);

scalar spans_size(const span_vec *spans);
scalar spans_member(const span_vec *spans, scalar position);

// Negative unless all from `low` to `high` are members.
scalar spans_position(const span_vec *spans, scalar low, scalar high);
