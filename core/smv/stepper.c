#include "smv/stepper.h"

#include "base/bitset.h"

enum {
    FEW_VALUES = 8, // are tried without asking which could matter
    WORK_OF_A_PASS = 12,
};

static const char NO_VALUE[] = "%s:%u: this can be left without a value. End each case with \"TRUE "
                               ": ...\", and keep indices, shifts and divisors in range.";

enum need {
    NEED_NONE,
    NEED_VALUE = 1,
    NEED_FALSE = 3,
    NEED_TRUE = 5,
};

// A variable whose values are being tried. Frames keep their memory for the next to use.
struct frame {
    index_vec open; // terms that are still undefined, and matter
    size_t bound;   // variables that had been bound before it
    uint32_t variable;
    span_vec listed;
    const span_vec *candidates; // NULL for those listed
    scalar count, left, position;
};

struct stepper {
    const Design *design;
    const struct relation *relation;
    struct random *random;
    scalar *values, *observed; // for each term
    uint8_t *needs;
    uint32_t *choices; // for each variable: a set that it must be in, or NONE
    index_vec met;     // unbound variables that the open terms read
    index_vec bound, fact_cone;
    VEC(struct frame) frames;
    size_t depth;
    bool is_fresh;
    scalar *row;
    GError *fault;
};

Stepper *stepper_new(const Design *design) {
    const Circuit *circuit = &design->circuit;
    Stepper *stepper = g_new(Stepper, 1);
    *stepper = (Stepper){
        .design = design,
        .values = g_memdup2(circuit->constants.items, circuit->terms.count * sizeof(scalar)),
        .observed = g_memdup2(circuit->constants.items, circuit->terms.count * sizeof(scalar)),
        .needs = g_new0(uint8_t, circuit->terms.count),
        .choices = indices_new(design->variables.count),
        .fact_cone = circuit_cone(circuit, design->facts.items, design->facts.count),
        .row = g_new0(scalar, design->variables.count + 1)};
    return stepper;
}

void stepper_free(Stepper *stepper) {
    if (!stepper)
        return;
    VEC_EACH(frame, &stepper->frames) {
        VEC_FREE(&frame->open);
        VEC_FREE(&frame->listed);
    }
    VEC_FREE(&stepper->frames);
    VEC_FREE(&stepper->met);
    VEC_FREE(&stepper->bound);
    VEC_FREE(&stepper->fact_cone);
    g_clear_error(&stepper->fault);
    g_free(stepper->values);
    g_free(stepper->observed);
    g_free(stepper->needs);
    g_free(stepper->choices);
    g_free(stepper->row);
    g_free(stepper);
}

const Design *stepper_design(const Stepper *stepper) {
    return stepper->design;
}

// An input has one term, which takes the value of the following row.
static void load_rows(const Design *design, const scalar *row, const scalar *following,
                      scalar *values) {
    for (size_t i = 0; i < design->variables.count; i++) {
        values[design->variables.items[i].terms[NOW]] = row ? row[i] : UNDEFINED;
        values[design->variables.items[i].terms[NEXT]] = following ? following[i] : UNDEFINED;
    }
}

void stepper_begin(Stepper *stepper, const scalar *from, const scalar *wanted,
                   struct random *random) {
    load_rows(stepper->design, from, wanted, stepper->values);
    stepper->relation = from ? &stepper->design->step : &stepper->design->start;
    stepper->random = random;
    stepper->depth = stepper->bound.count = 0;
    stepper->is_fresh = true;
}

static scalar *value_of(const Stepper *stepper, uint32_t variable) {
    return &stepper->values[stepper->design->variables.items[variable].terms[NEXT]];
}

static bool bind_variable(Stepper *stepper, uint32_t variable, scalar value) {
    if (spans_position(&stepper->design->variables.items[variable].domain, value, value) < 0)
        return false;
    *value_of(stepper, variable) = value;
    VEC_PUSH(&stepper->bound, variable);
    return true;
}

// Keeps the first fault: that of the assignment, or with NONE of a constraint that has no value.
static void note_fault(Stepper *stepper, uint32_t assignment) {
    const Design *design = stepper->design;
    VEC_EACH(constraint, &stepper->relation->constraints) {
        if (stepper->fault || (assignment == NONE ? stepper->values[constraint->term] != UNDEFINED
                                                  : constraint->term != assignment))
            continue;
        if (assignment == NONE)
            fail(&stepper->fault, NO_VALUE, design_path(design), constraint->line);
        else
            fail(&stepper->fault,
                 "%s:%u: this can give %s a value outside its type. Guard it with a case, or widen "
                 "the type.",
                 design_path(design), constraint->line,
                 design->variables.items[constraint->variable].name);
    }
}

// A term that must be true says that a variable equals a known value, or is in a known set.
static bool narrow(Stepper *stepper, uint32_t number, const struct term *term) {
    const Circuit *circuit = &stepper->design->circuit;
    int side = term->operation == OP_EQUAL && stepper->values[term->operands[0]] != UNDEFINED;
    const struct term *unknown = circuit_term(circuit, term->operands[side]);
    uint32_t known = term->operands[!side];
    if (unknown->operation != OP_VARIABLE || stepper->values[term->operands[side]] != UNDEFINED ||
        stepper->values[known] == UNDEFINED)
        return true;
    uint32_t variable = unknown->operands[0];
    scalar value = stepper->values[known];
    if (circuit_term(circuit, known)->traits & IS_SET) {
        const struct term *set = circuit_term(circuit, (uint32_t)value);
        if (set->operation != OP_RANGE || set->operands[0] != set->operands[1]) {
            stepper->choices[variable] = number;
            return true;
        }
        value = stepper->values[set->operands[0]];
    }
    bool fits = bind_variable(stepper, variable, value);
    if (!fits && term->operation == OP_ASSIGN)
        note_fault(stepper, number);
    return fits;
}

static void require(Stepper *stepper, uint32_t number, unsigned need) {
    if (stepper->values[number] != UNDEFINED)
        return;
    const struct term *term = circuit_term(&stepper->design->circuit, number);
    if (term->operation != OP_VARIABLE)
        stepper->needs[number] |= term->operation == OP_CONSTANT ? 0 : need;
    else if (need != NEED_VALUE)
        bind_variable(stepper, term->operands[0], need == NEED_TRUE);
    else
        VEC_PUSH(&stepper->met, term->operands[0]);
}

static unsigned opposite(unsigned need) {
    return need == NEED_VALUE ? need : need == NEED_TRUE ? NEED_FALSE : NEED_TRUE;
}

static void pass_down(Stepper *stepper, const struct term *term, unsigned need) {
    const uint32_t *operands = term->operands;
    scalar first = stepper->values[operands[0]];
    if (term->operation == OP_NOT) {
        require(stepper, operands[0], opposite(need));
    } else if (term->operation == OP_IF && first != UNDEFINED) {
        require(stepper, operands[first ? 1 : 2], need);
    } else if (term->operation <= OP_IMPLIES) {
        bool binds_both = need == (term->operation == OP_AND ? NEED_TRUE : NEED_FALSE);
        // An operand may have been bound in this pass, so its value is looked at too.
        bool is_forced = binds_both || first == (term->operation != OP_OR) ||
                         stepper->values[operands[1]] == (term->operation == OP_AND);
        need = is_forced ? need : NEED_VALUE;
        require(stepper, operands[0], term->operation == OP_IMPLIES ? opposite(need) : need);
        require(stepper, operands[1], need);
    } else {
        for (int i = 0; i < 3; i++)
            require(stepper, operands[i], NEED_VALUE);
    }
}

// Keeps the terms that the relation still depends on, and binds what it forces.
static bool propagate(Stepper *stepper, const index_vec *terms, index_vec *open) {
    const Circuit *circuit = &stepper->design->circuit;
    VEC_EACH(variable, &stepper->met)
        stepper->choices[*variable] = NONE;
    stepper->met.count = 0;
    require(stepper, stepper->relation->term, NEED_TRUE);
    bool is_possible = true;
    size_t count = terms->count;
    for (size_t i = count; i-- > 0;) {
        uint32_t number = terms->items[i];
        unsigned need = stepper->needs[number];
        if (need == NEED_NONE)
            continue;
        const struct term *term = circuit_term(circuit, number);
        is_possible &= need != (NEED_TRUE | NEED_FALSE);
        if (is_possible && need == NEED_TRUE &&
            (term->operation == OP_EQUAL || term->operation >= OP_IN))
            is_possible = narrow(stepper, number, term);
        if (is_possible)
            pass_down(stepper, term, need);
    }
    open->count = 0;
    for (size_t i = 0; i < count; i++)
        if (stepper->needs[terms->items[i]]) {
            stepper->needs[terms->items[i]] = NEED_NONE;
            VEC_PUSH(open, terms->items[i]);
        }
    return is_possible;
}

// Where the variable is only compared with known values, and any other fails, those are listed.
static bool list_compared(Stepper *stepper, struct frame *frame) {
    const Circuit *circuit = &stepper->design->circuit;
    uint32_t own = stepper->design->variables.items[frame->variable].terms[NEXT];
    VEC_EACH(number, &frame->open) {
        const struct term *term = circuit_term(circuit, *number);
        if (term->operands[0] != own && term->operands[1] != own && term->operands[2] != own)
            continue;
        uint32_t other = term->operands[term->operands[0] == own];
        if (term->operation != OP_EQUAL || stepper->values[other] == UNDEFINED)
            return false;
        circuit_members(circuit, other, stepper->values, &frame->listed);
    }
    stepper->values[own] = FIRST_SYMBOL - 1;
    circuit_evaluate(circuit, frame->open.items, frame->open.count, stepper->values);
    stepper->values[own] = UNDEFINED;
    return stepper->values[stepper->relation->term] == false;
}

// Variables with few choices come first, and those that wait for their assignment last.
static uint32_t choose_variable(const Stepper *stepper) {
    uint32_t best = NONE;
    int highest = -1;
    VEC_EACH(number, &stepper->met) {
        const struct variable *variable = &stepper->design->variables.items[*number];
        int merit = stepper->choices[*number] != NONE ? 3
                    : variable->is_input              ? 2
                                                      : !variable->is_assigned;
        if (merit > highest) {
            highest = merit;
            best = *number;
        }
    }
    return best;
}

static void list_candidates(Stepper *stepper, struct frame *frame, uint32_t choice) {
    const Circuit *circuit = &stepper->design->circuit;
    const span_vec *domain = &stepper->design->variables.items[frame->variable].domain;
    frame->listed.count = 0;
    if (choice != NONE)
        circuit_members(circuit, circuit_term(circuit, choice)->operands[1], stepper->values,
                        &frame->listed);
    VEC_EACH(span, &frame->listed)
        if (circuit_term(circuit, choice)->operation == OP_ASSIGN &&
            spans_position(domain, span->low, span->high) < 0)
            note_fault(stepper, choice);
    frame->candidates =
        choice != NONE || (frame->open.count > 0 && spans_size(domain) > FEW_VALUES &&
                           list_compared(stepper, frame))
            ? NULL
            : domain;
    spans_settle(&frame->listed);
    frame->count = frame->left = spans_size(frame->candidates ? frame->candidates : &frame->listed);
    frame->position =
        stepper->random && frame->count > 1 ? random_bits(stepper->random) % frame->count : 0;
    frame->bound = stepper->bound.count;
    stepper->depth++;
}

// Works out what follows from the bindings. True for a whole row; otherwise it may add a frame.
static bool advance(Stepper *stepper, Budget *budget) {
    const Design *design = stepper->design;
    if (stepper->depth == stepper->frames.count)
        VEC_PUSH(&stepper->frames, (struct frame){0});
    struct frame *frame = &stepper->frames.items[stepper->depth];
    const index_vec *terms = stepper->depth > 0 ? &frame[-1].open : &stepper->relation->cone;
    const scalar *holds = &stepper->values[stepper->relation->term];
    uint32_t variable = stepper->depth > 0 && terms->count == 0 ? frame[-1].variable + 1 : 0;
    for (size_t bound = SIZE_MAX; bound != stepper->bound.count; terms = &frame->open) {
        bound = stepper->bound.count;
        circuit_evaluate(&design->circuit, terms->items, terms->count, stepper->values);
        budget_spend(budget, terms->count * (*holds == UNDEFINED ? 2 : 1) + WORK_OF_A_PASS);
        if (*holds == false || (*holds == UNDEFINED && !propagate(stepper, terms, &frame->open)))
            return false;
        if (*holds == true)
            break;
    }
    if (*holds == UNDEFINED) {
        frame->variable = choose_variable(stepper);
        if (frame->variable == NONE)
            note_fault(stepper, NONE);
        else
            list_candidates(stepper, frame, stepper->choices[frame->variable]);
        return false;
    }
    while (variable < design->variables.count &&
           (*value_of(stepper, variable) != UNDEFINED ||
            (design->variables.items[variable].is_input && stepper->relation == &design->start)))
        variable++;
    frame->open.count = 0;
    frame->variable = variable;
    if (variable < design->variables.count)
        list_candidates(stepper, frame, NONE);
    return variable == design->variables.count;
}

static bool try_next_value(Stepper *stepper) {
    struct frame *frame = &stepper->frames.items[stepper->depth - 1];
    while (stepper->bound.count > frame->bound)
        *value_of(stepper, stepper->bound.items[--stepper->bound.count]) = UNDEFINED;
    if (frame->left-- == 0) {
        stepper->depth--;
        return false;
    }
    frame->position = frame->position + 1 == frame->count ? 0 : frame->position + 1;
    return bind_variable(
        stepper, frame->variable,
        spans_member(frame->candidates ? frame->candidates : &frame->listed, frame->position));
}

const scalar *stepper_next(Stepper *stepper, Budget *budget) {
    while (!stepper_is_done(stepper) && budget_spend(budget, WORK_OF_A_PASS)) {
        bool has_moved = stepper->is_fresh || try_next_value(stepper);
        stepper->is_fresh = false;
        if (!has_moved || !advance(stepper, budget))
            continue;
        for (uint32_t variable = 0; variable < stepper->design->variables.count; variable++)
            stepper->row[variable] = *value_of(stepper, variable);
        budget_spend(budget, 4 * stepper->design->variables.count + stepper->fact_cone.count);
        return stepper->row;
    }
    return NULL;
}

bool stepper_is_done(const Stepper *stepper) {
    return !stepper->is_fresh && stepper->depth == 0;
}

size_t fact_words(const Design *design) {
    return design->facts.count / 64 + 1;
}

const scalar *stepper_evaluate(Stepper *stepper, const scalar *row, const scalar *following,
                               const index_vec *cone) {
    load_rows(stepper->design, row, following, stepper->observed);
    circuit_evaluate(&stepper->design->circuit, cone->items, cone->count, stepper->observed);
    return stepper->observed;
}

void stepper_observe(Stepper *stepper, const scalar *row, const scalar *following,
                     uint64_t *facts) {
    const Design *design = stepper->design;
    const scalar *values = stepper_evaluate(stepper, row, following, &stepper->fact_cone);
    memset(facts, 0, fact_words(design) * sizeof *facts);
    for (size_t fact = 0; fact < design->facts.count; fact++) {
        if (values[design->facts.items[fact]] == true)
            bitset_add(facts, fact);
        else if (following && !stepper->fault && values[design->facts.items[fact]] == UNDEFINED)
            fail(&stepper->fault, NO_VALUE, design_path(design), design->fact_lines.items[fact]);
    }
}

bool stepper_check(const Stepper *stepper, GError **error) {
    if (stepper->fault)
        g_propagate_error(error, g_error_copy(stepper->fault));
    return !stepper->fault;
}
