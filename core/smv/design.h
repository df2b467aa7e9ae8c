// An SMV model, flattened: variables, constraints on first states and steps, and specifications.
// It follows NuSMV 2.7.
#pragma once

#include "smv/circuit.h"
#include "smv/goal.h"
#include "smv/syntax.h"

enum {
    SMV_MAX_NAMES = 1000 * 1000,
    SMV_MAX_TERMS = 8 * 1000 * 1000,
    SMV_MAX_NESTED_PARTS = 100,
    SMV_MAX_WIDTH = 64,
    SMV_MAX_BOUND = 1000,
};

enum moment {
    NOW,  // the state that a step leaves, and the step's inputs
    NEXT, // the state that it enters, or the first state
};

struct variable {
    const char *name; // flat, as in "p1.state"
    struct type type;
    span_vec domain;
    uint32_t terms[2]; // by moment
    uint32_t line;
    bool is_input, is_frozen, is_assigned;
};

struct constraint {
    uint32_t term;
    uint32_t marked; // the same with OP_MARK terms, once design_mark has run
    uint32_t line;
    uint32_t variable; // that it assigns, or NONE
};

// All that a first state, or a step, must satisfy.
struct relation {
    VEC(struct constraint) constraints;
    uint32_t term;
    index_vec cone;
};

struct spec {
    enum form kind;
    uint32_t line;
    uint32_t term, marked;
    uint32_t instance, expression;
    char *formula; // as written
    Goal violation;
};

typedef struct design {
    Syntax syntax;
    uint32_t line_count;
    Circuit circuit;
    struct scopes *scopes;

    VEC(struct variable) variables;
    Names variable_names, symbols;
    uint32_t selector; // the input that says which process runs, or NONE

    struct relation start, step;
    bool may_get_stuck; // it has TRANS or INVAR

    // Truths that are recorded at each step: the justice conditions, the compassion pairs, one
    // that always holds, and then what the specifications speak of.
    index_vec facts, fact_lines;
    GHashTable *fact_numbers;
    uint32_t justice_count, compassion_count, true_fact;

    VEC(struct spec) specs; // in the order of the source, one for each instance
} Design;

Design *design_read(const char *path, GError **error);
Design *design_new(const char *path, const char *text, GError **error);
void design_free(Design *design);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Design, design_free)

// Names what it leaves unchecked.
void design_warn(const Design *design, GPtrArray *warnings);

static inline const char *design_path(const Design *design) {
    return design->syntax.path;
}

// Reads "SPEC AG p" or "LTLSPEC G p IN a.b" and appends it. Do so before stepping the design.
bool design_add_spec(Design *design, const char *text, GError **error);

// A specification, or its negation, in that form.
char *spec_text(const Design *design, const struct spec *spec, bool negated);

// The term of such a text, and its instance. NONE if it cannot be read.
uint32_t design_find_term(Design *design, const char *text, uint32_t *instance);

// Gives the constraints and specifications their marked terms. Likewise before stepping.
bool design_mark(Design *design, GError **error);

// Whether a trace may show the name although it is not a variable's.
bool design_defines(const Design *design, const char *name);

// "p1.s" or, for main, "".
const char *design_instance_name(const Design *design, uint32_t instance);

// A value as NuSMV prints it, and back again; UNDEFINED for text that is no value of that sort.
void design_append_value(const Design *design, const struct variable *variable, scalar value,
                         GString *text);
scalar design_read_value(const Design *design, const struct variable *variable, const char *text);

// Reads a constant such as 0ud4_3.
scalar word_read(const char *text, struct type *type);

// By the ending of its name.
bool is_design_file(const char *path);
