#include "smv/relations.h"

#include "smv/scopes.h"

enum assigned {
    ASSIGNED_FIRST = 1,
    ASSIGNED_NEXT = 2,
    ASSIGNED_ALWAYS = ASSIGNED_FIRST | ASSIGNED_NEXT,
};

// How a variable has been assigned so far.
struct assignments {
    enum assigned moments;
    uint32_t value, line; // of next(), through all the processes
    index_vec processes;
};

struct gathering {
    Design *design;
    unsigned lowering;
    struct assignments *assignments;
    size_t counts[2];
};

static void constrain(struct gathering *gathering, struct relation *relation, uint32_t term,
                      uint32_t line, uint32_t variable) {
    size_t position = gathering->counts[relation == &gathering->design->step]++;
    if (!gathering->lowering)
        VEC_PUSH(&relation->constraints, (struct constraint){term, term, line, variable});
    else if (position < relation->constraints.count)
        relation->constraints.items[position].marked = term;
}

static void constrain_variable(struct gathering *gathering, struct relation *relation,
                               uint32_t variable, uint32_t value, uint32_t line) {
    Design *design = gathering->design;
    constrain(gathering, relation,
              circuit_logic(&design->circuit, OP_ASSIGN,
                            design->variables.items[variable].terms[NEXT], value),
              line, variable);
}

// Inputs and next() reach a state's constraint only by mistake, which lowering it as the next
// finds.
static struct context context_of(const struct gathering *gathering, uint32_t instance,
                                 bool is_of_state, uint32_t line) {
    return (struct context){instance, gathering->lowering | (is_of_state ? LOWER_NEXT : 0), line};
}

static uint32_t timeless(Design *design, uint32_t term, uint32_t lexeme) {
    return traits_of(design, term) & IS_TEMPORAL
               ? syntax_fail(&design->syntax, lexeme,
                             "temporal operators may stand only in specifications.")
               : term;
}

static void assign(struct gathering *gathering, const struct item *item, uint32_t process,
                   enum assigned moments, uint32_t target, uint32_t value) {
    Design *design = gathering->design;
    uint32_t array = term_entity(design, target);
    const struct entity *group = array == NONE ? NULL : &design->scopes->entities.items[array];
    if (group && group->kind == ENTITY_GROUP) {
        for (int64_t index = group->low; index <= group->high && !design->syntax.error; index++) {
            uint32_t element = lower_element(design, target, index, item->first);
            assign(gathering, item, process, moments, element,
                   lower_element(design, value, index, item->first));
        }
        return;
    }
    struct term term = *circuit_term(&design->circuit, target);
    if (term.operation != OP_VARIABLE || term.traits)
        syntax_fail(&design->syntax, item->first,
                    "only a state variable, with constant indices, can be assigned.");
    lower_common_type(design, item->first, target, timeless(design, value, item->first));
    if (design->syntax.error)
        return;
    uint32_t number = term.operands[0];
    struct variable *variable = &design->variables.items[number];
    struct assignments *earlier = &gathering->assignments[number];
    bool shares = moments == ASSIGNED_NEXT && earlier->processes.count > 0 &&
                  !indices_have(&earlier->processes, process);
    if ((earlier->moments & moments && !shares) ||
        (variable->is_frozen && moments != ASSIGNED_FIRST))
        syntax_fail(&design->syntax, item->first,
                    variable->is_frozen ? "\"%s\" is frozen, so it takes one init() only."
                                        : "\"%s\" is assigned twice. Join the two in a case.",
                    variable->name);
    uint32_t line = design->syntax.lexemes.items[item->first].line;
    variable->is_assigned |= moments != ASSIGNED_FIRST;
    earlier->moments |= moments;
    value = gathering->lowering ? lower_mark(design, value, line) : value;
    if (moments & ASSIGNED_FIRST)
        constrain_variable(gathering, &design->start, number, value, line);
    if (moments == ASSIGNED_ALWAYS)
        constrain_variable(gathering, &design->step, number, value, line);
    if (moments != ASSIGNED_NEXT)
        return;
    earlier->value = lower_choice(design, item->first, lower_running(design, process), value,
                                  shares ? earlier->value : target);
    earlier->line = line;
    VEC_PUSH(&earlier->processes, process);
}

static void gather_assignment(struct gathering *gathering, const struct item *item,
                              uint32_t instance) {
    Design *design = gathering->design;
    const struct expression *left = expression_at(design, item->target);
    enum assigned moments = left->form == FORM_FIRST  ? ASSIGNED_FIRST
                            : left->form == FORM_NEXT ? ASSIGNED_NEXT
                                                      : ASSIGNED_ALWAYS;
    uint32_t target =
        lower(design, moments == ASSIGNED_ALWAYS || !left->parts[0] ? item->target : left->parts[0],
              (struct context){.scope = instance});
    uint32_t value = lower(design, item->value,
                           context_of(gathering, instance, moments != ASSIGNED_NEXT, left->line));
    assign(gathering, item, design->scopes->entities.items[instance].scope, moments, target, value);
}

// Each conjunct is a constraint of its own, so that a broken one can be named by its line.
static void gather_constraint(struct gathering *gathering, const struct item *item,
                              uint32_t instance) {
    Design *design = gathering->design;
    g_auto(index_vec) pending = {0};
    VEC_PUSH(&pending, item->value);
    design->may_get_stuck |= item->section != FORM_INIT;
    while (pending.count > 0) {
        uint32_t number = pending.items[--pending.count];
        const struct expression *part = expression_at(design, number);
        if (part->form == FORM_AND) {
            VEC_PUSH(&pending, part->parts[1]);
            VEC_PUSH(&pending, part->parts[0]);
            continue;
        }
        uint32_t term =
            timeless(design,
                     lower_truth(design, number,
                                 context_of(gathering, instance, item->section != FORM_TRANS, 0)),
                     part->lexeme);
        if (item->section != FORM_TRANS)
            constrain(gathering, &design->start, term, part->line, NONE);
        if (item->section != FORM_INIT)
            constrain(gathering, &design->step, term, part->line, NONE);
    }
}

static void gather_fairness(Design *design, enum form section) {
    for (size_t i = 0; i < design->scopes->item_count; i++) {
        struct placed_item placed = design->scopes->items[i];
        const struct item *item = &design->syntax.items.items[placed.item];
        size_t before = design->facts.count;
        for (uint32_t part = item->value; item->section == section && part;
             part = expression_at(design, part)->sibling) {
            VEC_PUSH(&design->facts,
                     timeless(design,
                              lower_truth(design, part, (struct context){.scope = placed.instance}),
                              item->first));
            VEC_PUSH(&design->fact_lines, design->syntax.lexemes.items[item->first].line);
        }
        if (item->section == section && section == FORM_COMPASSION &&
            design->facts.count != before + 2)
            syntax_fail(&design->syntax, item->first,
                        "COMPASSION takes two conditions, as (p, q).");
    }
}

static void finish(Design *design, struct relation *relation) {
    relation->term = TERM_TRUE;
    VEC_EACH(constraint, &relation->constraints)
        relation->term = circuit_logic(&design->circuit, OP_AND, relation->term, constraint->term);
    relation->cone = circuit_cone(&design->circuit, &relation->term, 1);
}

void relations_gather(Design *design, unsigned lowering) {
    g_autofree struct assignments *assignments =
        g_new0(struct assignments, design->variables.count + 1);
    struct gathering gathering = {design, lowering, assignments, {0}};
    for (size_t i = 0; i < design->scopes->item_count && !design->syntax.error; i++) {
        struct placed_item placed = design->scopes->items[i];
        const struct item *item = &design->syntax.items.items[placed.item];
        if (item->section == FORM_ASSIGN)
            gather_assignment(&gathering, item, placed.instance);
        else if (item->section >= FORM_INIT && item->section <= FORM_INVAR)
            gather_constraint(&gathering, item, placed.instance);
    }
    for (uint32_t number = 0; number < design->variables.count; number++) {
        const struct variable *variable = &design->variables.items[number];
        if (variable->is_frozen)
            constrain_variable(&gathering, &design->step, number, variable->terms[NOW],
                               variable->line);
        if (assignments[number].processes.count > 0)
            constrain_variable(&gathering, &design->step, number, assignments[number].value,
                               assignments[number].line);
        VEC_FREE(&assignments[number].processes);
    }
    if (lowering)
        return;
    finish(design, &design->start);
    finish(design, &design->step);
    gather_fairness(design, FORM_JUSTICE);
    design->justice_count = (uint32_t)design->facts.count;
    gather_fairness(design, FORM_COMPASSION);
    design->compassion_count = (uint32_t)(design->facts.count - design->justice_count) / 2;
    design->true_fact = (uint32_t)design->facts.count;
    VEC_PUSH(&design->facts, TERM_TRUE);
}
