#include "smv/firing.h"

enum {
    MOST_WRITERS = 16 // of a variable, since a large TRANS may have thousands
};

static uint32_t line_of(const Circuit *circuit, const struct term *mark) {
    return (uint32_t)circuit->constants.items[mark->operands[1]];
}

// The mark on what a choice chooses, even as a set of one; or NULL.
static const struct term *arm_of(const Circuit *circuit, const struct term *term) {
    const struct term *arm =
        circuit_term(circuit, term->operation == OP_IF ? term->operands[1] : TERM_FALSE);
    arm = arm->operation == OP_RANGE ? circuit_term(circuit, arm->operands[0]) : arm;
    return arm->operation == OP_MARK ? arm : NULL;
}

Firing firing_new(const Design *design) {
    const Circuit *circuit = &design->circuit;
    Firing firing = {design, stepper_new(design), .visits = g_new0(uint8_t, circuit->terms.count)};
    for (int moves = 0; moves < 2; moves++) {
        VEC_EACH(constraint, &(moves ? &design->step : &design->start)->constraints)
            VEC_PUSH(&firing.roots[moves], constraint->marked);
        firing.cones[moves] =
            circuit_cone(circuit, firing.roots[moves].items, firing.roots[moves].count);
    }
    VEC_EACH(spec, &design->specs)
        VEC_PUSH(&firing.spec_roots, spec->marked);
    firing.spec_cone = circuit_cone(circuit, firing.spec_roots.items, firing.spec_roots.count);
    g_autofree bool *is_marked = g_new0(bool, design->line_count + 1);
    for (uint32_t number = 0; number < circuit->terms.count; number++)
        if (circuit_term(circuit, number)->operation == OP_MARK)
            is_marked[line_of(circuit, circuit_term(circuit, number))] = true;
    for (uint32_t line = 1; line <= design->line_count; line++)
        if (is_marked[line])
            VEC_PUSH(&firing.lines, line);
    return firing;
}

void firing_clear(Firing *firing) {
    stepper_free(firing->stepper);
    for (int moves = 0; moves < 2; moves++) {
        VEC_FREE(&firing->cones[moves]);
        VEC_FREE(&firing->roots[moves]);
    }
    VEC_FREE(&firing->spec_cone);
    VEC_FREE(&firing->spec_roots);
    VEC_FREE(&firing->lines);
    g_free(firing->visits);
}

// Whether an operand had a part in the term's value.
static bool matters(const struct term *term, int operand, const scalar *values) {
    scalar first = values[term->operands[0]];
    scalar other = values[term->operands[!operand]];
    scalar own = values[term->operands[operand]];
    if (term->traits & IS_TEMPORAL)
        return true;
    switch (term->operation) {
    case OP_IF:
        return operand == 0 || operand == (first == true ? 1 : 2);
    case OP_AND:
        return own == false || other != false;
    case OP_OR:
        return own == true || other != true;
    case OP_IMPLIES:
        return first != false;
    default:
        return true;
    }
}

static void follow(Firing *firing, const index_vec *roots, const index_vec *cone,
                   const scalar *values, index_vec *deeds) {
    const Circuit *circuit = &firing->design->circuit;
    VEC_EACH(number, cone)
        firing->visits[*number] = false;
    VEC_EACH(root, roots)
        firing->visits[*root] = true;
    for (size_t i = cone->count; i-- > 0;) {
        const struct term *term = circuit_term(circuit, cone->items[i]);
        if (!firing->visits[cone->items[i]])
            continue;
        for (int operand = 0; operand < 3; operand++)
            firing->visits[term->operands[operand]] |= matters(term, operand, values);
        const struct term *arm = arm_of(circuit, term);
        scalar value = values[term->operands[0]];
        if (arm && value == false)
            VEC_PUSH(deeds, line_of(circuit, arm) * DEED_COUNT + DEED_PASSED_OVER);
        if (term->operation == OP_MARK)
            VEC_PUSH(deeds, line_of(circuit, term) * DEED_COUNT +
                                (term->type.sort != SORT_BOOLEAN || term->traits & IS_SET ||
                                         value == UNDEFINED
                                     ? DEED_FIRED
                                 : value ? DEED_TRUE
                                         : DEED_FALSE));
    }
}

void firing_list(Firing *firing, const Trace *trace, size_t step, index_vec *deeds) {
    const scalar *row = trace_row(trace, step);
    const index_vec *cone = &firing->cones[step > 0];
    follow(
        firing, &firing->roots[step > 0], cone,
        stepper_evaluate(firing->stepper, step > 0 ? trace_row(trace, step - 1) : NULL, row, cone),
        deeds);
    follow(firing, &firing->spec_roots, &firing->spec_cone,
           stepper_evaluate(firing->stepper, row,
                            step + 1 < trace->length ? trace_row(trace, step + 1) : NULL,
                            &firing->spec_cone),
           deeds);
}

struct tracing {
    const Design *design;
    struct dependences *dependences;
    index_vec *writers; // for each variable, the lines that give it its values
    uint32_t *visitors; // for each term, the last listing that met it
    uint32_t visitor;
    index_vec pending;
};

// Lists the marks and variables that a term reads directly.
static index_vec list_read(struct tracing *tracing, uint32_t root) {
    index_vec read = {0};
    VEC_PUSH(&tracing->pending, root);
    while (tracing->pending.count > 0) {
        uint32_t number = tracing->pending.items[--tracing->pending.count];
        const struct term *term = circuit_term(&tracing->design->circuit, number);
        if (tracing->visitors[number] == tracing->visitor)
            continue;
        tracing->visitors[number] = tracing->visitor;
        if (term->operation == OP_VARIABLE || term->operation == OP_MARK)
            VEC_PUSH(&read, number);
        for (int i = 0; i < 3 && term->operation > OP_VARIABLE && term->operation != OP_MARK; i++)
            VEC_PUSH(&tracing->pending, term->operands[i]);
    }
    tracing->visitor++;
    return read;
}

// Line 0 stands for a specification.
static void add_dependences(struct tracing *tracing, uint32_t term, uint32_t line) {
    const Design *design = tracing->design;
    g_auto(index_vec) read = list_read(tracing, term);
    VEC_EACH(number, &read) {
        const struct term *source = circuit_term(&design->circuit, *number);
        if (source->operation == OP_MARK) {
            VEC_PUSH(tracing->dependences,
                     (struct dependence){line_of(&design->circuit, source), line, NULL});
            continue;
        }
        const char *name = design->variables.items[source->operands[0]].name;
        for (size_t i = 0; i < MIN(tracing->writers[source->operands[0]].count, MOST_WRITERS); i++)
            VEC_PUSH(
                tracing->dependences,
                (struct dependence){tracing->writers[source->operands[0]].items[i], line, name});
    }
}

static void find_writers(struct tracing *tracing, const struct constraint *constraint) {
    const Circuit *circuit = &tracing->design->circuit;
    g_auto(index_vec) marks = list_read(tracing, constraint->marked);
    VEC_EACH(number, &marks) {
        const struct term *mark = circuit_term(circuit, *number);
        g_auto(index_vec) read = mark->operation == OP_MARK && constraint->variable == NONE
                                     ? list_read(tracing, mark->operands[0])
                                     : (index_vec){0};
        if (mark->operation == OP_MARK && constraint->variable != NONE)
            VEC_PUSH(&tracing->writers[constraint->variable], line_of(circuit, mark));
        VEC_EACH(each, &read) {
            const struct term *variable = circuit_term(circuit, *each);
            if (variable->operation == OP_VARIABLE && variable->traits & READS_NEXT)
                VEC_PUSH(&tracing->writers[variable->operands[0]], line_of(circuit, mark));
        }
    }
}

void firing_list_dependences(const Firing *firing, struct dependences *dependences) {
    const Design *design = firing->design;
    const Circuit *circuit = &design->circuit;
    g_autofree index_vec *writers = g_new0(index_vec, design->variables.count + 1);
    g_autofree uint32_t *visitors = indices_new(circuit->terms.count);
    struct tracing tracing = {design, dependences, writers, .visitors = visitors};
    VEC_EACH(constraint, &design->start.constraints)
        find_writers(&tracing, constraint);
    VEC_EACH(constraint, &design->step.constraints)
        find_writers(&tracing, constraint);
    for (uint32_t number = 0; number < circuit->terms.count; number++) {
        const struct term *term = circuit_term(circuit, number);
        const struct term *mark = term->operation == OP_MARK ? term : arm_of(circuit, term);
        if (mark)
            add_dependences(&tracing, term->operands[0], line_of(circuit, mark));
    }
    VEC_EACH(spec, &design->specs)
        add_dependences(&tracing, spec->marked, 0);
    for (size_t i = 0; i < design->variables.count; i++)
        VEC_FREE(&writers[i]);
    VEC_FREE(&tracing.pending);
}
