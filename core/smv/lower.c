// Turns expressions into terms: names, parts of instances and arrays, and marks.
//
// An instance or array is a constant of SORT_PART, which holds its entity and its lowering. So it
// passes through parameters, definitions and choices like any other value.
#include "smv/scopes.h"

uint32_t lower_mark(Design *design, uint32_t term, uint32_t line) {
    if (type_of(design, term).sort == SORT_PART)
        return term;
    return circuit_add(&design->circuit, OP_MARK, type_of(design, term), term,
                       integer_term(design, line), TERM_FALSE);
}

uint32_t term_entity(const Design *design, uint32_t term) {
    const struct term *part = circuit_term(&design->circuit, term);
    return part->type.sort == SORT_PART && part->operation == OP_CONSTANT
               ? part->operands[0] / LOWERING_COUNT
               : NONE;
}

static uint32_t lower_entity(Design *design, uint32_t number, unsigned lowering, uint32_t lexeme) {
    struct entity entity = design->scopes->entities.items[number];
    const char *name = design->scopes->names.strings.items[number];
    if (entity.kind <= ENTITY_INSTANCE)
        return circuit_constant(&design->circuit, (struct type){SORT_PART, 0},
                                (scalar)number * LOWERING_COUNT + lowering);
    if ((entity.kind == ENTITY_VARIABLE ? entity.number : entity.terms[lowering]) == NONE)
        return syntax_fail(&design->syntax, lexeme,
                           "\"%s\" is defined in terms of itself. Break the cycle with a variable.",
                           name);
    if (entity.kind == ENTITY_VARIABLE) {
        const struct variable *variable = &design->variables.items[entity.number];
        if (variable->is_input && lowering & LOWER_NEXT)
            return syntax_fail(&design->syntax, lexeme,
                               "the input \"%s\" belongs to a step, and is read in a state here. "
                               "Declare it under VAR.",
                               name);
        return variable->terms[lowering & LOWER_NEXT];
    }
    if (entity.terms[lowering])
        return entity.terms[lowering] - 1;
    design->scopes->entities.items[number].terms[lowering] = NONE;
    uint32_t term =
        lower(design, entity.number, (struct context){entity.scope, lowering, entity.line});
    if (lowering & LOWER_MARKED && entity.line)
        term = lower_mark(design, term, entity.line);
    design->scopes->entities.items[number].terms[lowering] = design->syntax.error ? 0 : term + 1;
    return term;
}

static uint32_t lower_name(Design *design, uint32_t scope, const char *name, unsigned lowering,
                           uint32_t lexeme) {
    uint32_t entity = scopes_find(design, scope, name);
    if (entity != NONE)
        return lower_entity(design, entity, lowering, lexeme);
    if (*name == '[')
        return TERM_UNDEFINED;
    if (strcmp(name, "running") == 0 && design->selector != NONE &&
        design->scopes->entities.items[scope].scope == scope)
        return lower_running(design, scope);
    return NONE;
}

static uint32_t lower_part(Design *design, uint32_t whole, const char *name, uint32_t lexeme) {
    struct term term = *circuit_term(&design->circuit, whole);
    if (whole == TERM_UNDEFINED)
        return whole;
    if (term.type.sort != SORT_PART)
        return syntax_fail(&design->syntax, lexeme,
                           "this is neither an instance nor an array, so it has no \"%s\".", name);
    if (term.operation == OP_CONSTANT) {
        uint32_t part = lower_name(design, term_entity(design, whole), name,
                                   term.operands[0] % LOWERING_COUNT, lexeme);
        return part != NONE
                   ? part
                   : syntax_fail(&design->syntax, lexeme,
                                 "\"%s\" has no \"%s\". Check its spelling.",
                                 design_instance_name(design, term_entity(design, whole)), name);
    }
    if (!syntax_descend(&design->syntax, lexeme))
        return TERM_FALSE;
    uint32_t chosen = lower_part(design, term.operands[1], name, lexeme);
    uint32_t otherwise = lower_part(design, term.operands[2], name, lexeme);
    design->syntax.depth--;
    return lower_choice(design, lexeme, term.operands[0], chosen, otherwise);
}

uint32_t lower_element(Design *design, uint32_t array, int64_t index, uint32_t lexeme) {
    char name[32];
    g_snprintf(name, sizeof name, "[%" G_GINT64_FORMAT "]", index);
    return lower_part(design, array, name, lexeme);
}

// An index that varies chooses among all the elements.
static uint32_t lower_index(Design *design, const struct expression *expression,
                            struct context context) {
    uint32_t array = lower(design, expression->parts[0], context);
    uint32_t index = lower(design, expression->parts[1], context);
    uint32_t some = array;
    while (circuit_term(&design->circuit, some)->operation == OP_IF)
        some = circuit_term(&design->circuit, some)->operands[1];
    uint32_t entity = term_entity(design, some);
    if (array == TERM_UNDEFINED)
        return array;
    if (entity == NONE)
        return syntax_fail(&design->syntax, expression->lexeme,
                           "this is not an array. A word's bit is written [n:n].");
    if (type_of(design, index).width > 0)
        index = lower_operator(design, FORM_TOINT, expression->lexeme, index, TERM_FALSE);
    scalar fixed = design->circuit.constants.items[index];
    if (fixed != UNDEFINED && type_of(design, index).sort == SORT_INTEGER)
        return lower_element(design, array, (int64_t)fixed, expression->lexeme);
    uint32_t term = TERM_UNDEFINED;
    int64_t low = design->scopes->entities.items[entity].low;
    for (int64_t at = design->scopes->entities.items[entity].high;
         at >= low && !design->syntax.error; at--) {
        uint32_t guard =
            lower_operator(design, FORM_EQUAL, expression->lexeme, index, integer_term(design, at));
        term = lower_choice(design, expression->lexeme, guard,
                            lower_element(design, array, at, expression->lexeme), term);
    }
    return term;
}

// An arm is marked when it is chosen, so its guard's first line is not marked for being read.
static uint32_t lower_arm(Design *design, const struct expression *arm, struct context context) {
    bool is_case = !lexeme_is(&design->syntax.lexemes.items[arm->lexeme], "?");
    struct context inner = {context.scope, context.lowering,
                            is_case && context.line != NONE ? arm->line : context.line};
    uint32_t guard = lower_truth(design, arm->parts[0], inner);
    uint32_t chosen = lower(design, arm->parts[1], inner);
    if (context.lowering & LOWER_MARKED && inner.line != context.line)
        chosen = lower_mark(design, chosen, inner.line);
    return lower_choice(design, arm->lexeme, guard, chosen,
                        arm->parts[2] ? lower(design, arm->parts[2], context) : TERM_UNDEFINED);
}

static uint32_t lower_function(Design *design, const struct expression *call,
                               struct context context) {
    uint32_t arguments[2] = {0};
    uint32_t total = call->form == FORM_COUNT ? integer_term(design, 0) : TERM_UNDEFINED;
    bool takes_any = call->form == FORM_COUNT || call->form == FORM_SET;
    int count = 0;
    if (call->form == FORM_NEXT && context.lowering & LOWER_NEXT)
        return syntax_fail(&design->syntax, call->lexeme,
                           "next() cannot stand here: there is no step to go by. Use it in TRANS "
                           "or in next(x) := ...");
    context.lowering |= call->form == FORM_NEXT ? LOWER_NEXT : 0;
    for (uint32_t part = call->parts[0]; part;
         part = expression_at(design, part)->sibling, count++) {
        uint32_t term = arguments[count % 2] = lower(design, part, context);
        if (call->form == FORM_COUNT)
            total =
                lower_operator(design, FORM_PLUS, call->lexeme, total,
                               lower_operator(design, FORM_TOINT, call->lexeme, term, TERM_FALSE));
        else if (takes_any)
            total = count ? lower_operator(design, FORM_UNION, call->lexeme, total, term) : term;
    }
    int wanted = call->form == FORM_MIN || call->form == FORM_MAX ? 2 : 1;
    if (takes_any ? count == 0 : count != wanted)
        return syntax_fail(&design->syntax, call->lexeme, "this takes %s.",
                           wanted == 2 ? "two values"
                           : takes_any ? "at least one value"
                                       : "one value");
    return takes_any ? total
           : call->form == FORM_NEXT
               ? arguments[0]
               : lower_operator(design, call->form, call->lexeme, arguments[0], arguments[1]);
}

static uint32_t lower_form(Design *design, const struct expression *expression,
                           struct context context) {
    uint32_t lexeme = expression->lexeme;
    const char *text = syntax_text(&design->syntax, lexeme);
    int64_t number = 0;
    uint32_t term = NONE;
    switch (expression->form) {
    case FORM_NAME:
        term = lower_name(design, context.scope, text, context.lowering, lexeme);
        if (term == NONE && names_find(&design->symbols, text) != NONE)
            return design_symbol(design, text);
        return term != NONE
                   ? term
                   : syntax_fail(&design->syntax, lexeme, "\"%s\" is not declared. %s", text,
                                 strchr(text, '-')
                                     ? "A name may hold \"-\", so put spaces around an operator."
                                     : "Check its spelling, or add it under VAR or DEFINE.");
    case FORM_SELF:
        return lower_entity(design, context.scope, context.lowering, lexeme);
    case FORM_TRUTH:
        return *text == 'T' ? TERM_TRUE : TERM_FALSE;
    case FORM_NUMBER:
        return g_ascii_string_to_signed(text, 10, 0, INT64_MAX, &number, NULL)
                   ? integer_term(design, number)
                   : syntax_fail(&design->syntax, lexeme, "this number is too large. Use a word.");
    case FORM_MEMBER:
        return lower_part(design, lower(design, expression->parts[0], context), text, lexeme);
    case FORM_INDEX:
        return lower_index(design, expression, context);
    case FORM_CHOICE:
        return lower_arm(design, expression, context);
    case FORM_LIST:
        return syntax_fail(&design->syntax, lexeme,
                           "an array may be written out only under DEFINE.");
    case FORM_FIRST:
        return syntax_fail(&design->syntax, lexeme, "init() may stand only before \":=\".");
    case FORM_WORD:
    case FORM_BITS:
    case FORM_EXTEND:
    case FORM_RESIZE:
    case FORM_SIZEOF:
    case FORM_UWCONST:
    case FORM_SWCONST:
        return lower_word(design, expression, context);
    default:
        break;
    }
    if (expression->form >= FORM_X)
        return lower_temporal(design, expression, context);
    if (expression->form >= FORM_NEXT || expression->form == FORM_SET)
        return lower_function(design, expression, context);
    term = lower(design, expression->parts[0], context);
    return lower_operator(design, expression->form, lexeme, term,
                          expression->parts[1] ? lower(design, expression->parts[1], context)
                                               : TERM_FALSE);
}

uint32_t lower(Design *design, uint32_t number, struct context context) {
    const struct expression *expression = expression_at(design, number);
    if (!syntax_descend(&design->syntax, expression->lexeme))
        return TERM_FALSE;
    bool only_joins = expression->form >= FORM_CHOICE && expression->form <= FORM_IMPLIES;
    bool is_marked = context.lowering & LOWER_MARKED && !only_joins && context.line != NONE &&
                     expression->line != context.line;
    context.line = is_marked ? expression->line : context.line;
    uint32_t term = lower_form(design, expression, context);
    design->syntax.depth--;
    return design->syntax.error ? TERM_FALSE
           : is_marked          ? lower_mark(design, term, context.line)
                                : term;
}

uint32_t lower_truth(Design *design, uint32_t expression, struct context context) {
    uint32_t term = lower(design, expression, context);
    if ((type_of(design, term).sort == SORT_BOOLEAN || term == TERM_UNDEFINED) &&
        !(traits_of(design, term) & IS_SET))
        return term;
    return syntax_fail(&design->syntax, expression_at(design, expression)->lexeme,
                       "this must be TRUE or FALSE. 0 and 1 are numbers; write a comparison.");
}

int64_t lower_number(Design *design, uint32_t expression, uint32_t scope) {
    uint32_t term = lower(design, expression, (struct context){.scope = scope});
    scalar value = design->circuit.constants.items[term];
    if (type_of(design, term).sort == SORT_INTEGER && !traits_of(design, term) &&
        value >= -INT64_MAX && value <= INT64_MAX)
        return (int64_t)value;
    return syntax_fail(&design->syntax, expression_at(design, expression)->lexeme,
                       "this must be a constant whole number.");
}
