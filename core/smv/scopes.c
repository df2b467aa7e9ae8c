// Makes an instance of main and of all that it holds, with their variables and definitions.
#include "smv/scopes.h"

#include "base/text.h"

static const char TOO_MANY_NAMES[] =
    "the model has more than %d variables and definitions. Make its arrays smaller.";

struct declaring {
    Design *design;
    VEC(struct placed_item) items;
    int depth; // of ISA
};

static struct entity *entity_at(const Design *design, uint32_t number) {
    return &design->scopes->entities.items[number];
}

static char *flat_name(const Design *design, uint32_t parent, const char *name) {
    return g_strconcat(design->scopes->names.strings.items[parent],
                       parent && *name != '[' ? "." : "", name, NULL);
}

uint32_t scopes_find(const Design *design, uint32_t parent, const char *name) {
    g_autofree char *flat = parent ? flat_name(design, parent, name) : NULL;
    return names_find(&design->scopes->names, flat ? flat : name);
}

uint32_t design_symbol(Design *design, const char *name) {
    return circuit_constant(&design->circuit, (struct type){SORT_SYMBOL, 0},
                            FIRST_SYMBOL + names_add(&design->symbols, name));
}

// Finds the entity, or makes it as an empty group.
static uint32_t reach(Design *design, uint32_t parent, const char *name, uint32_t lexeme) {
    g_autofree char *flat = flat_name(design, parent, name);
    struct scopes *scopes = design->scopes;
    uint32_t depth = entity_at(design, parent)->depth + 1;
    if (depth > SMV_MAX_NESTED_PARTS || strlen(flat) > PATH_MAX)
        return syntax_fail(&design->syntax, lexeme,
                           "instances and arrays nest more than %d deep here, or make a name of "
                           "over %d bytes. No module may hold itself.",
                           SMV_MAX_NESTED_PARTS, PATH_MAX);
    if (scopes->entities.count == SMV_MAX_NAMES)
        return syntax_fail(&design->syntax, lexeme, TOO_MANY_NAMES, SMV_MAX_NAMES);
    uint32_t number = names_add(&scopes->names, flat);
    if (number == scopes->entities.count)
        VEC_PUSH(&scopes->entities,
                 (struct entity){ENTITY_GROUP, parent, depth, .low = INT64_MAX, .high = INT64_MIN});
    return number;
}

static uint32_t reach_element(Design *design, uint32_t array, int64_t index, uint32_t lexeme) {
    char name[32];
    g_snprintf(name, sizeof name, "[%" G_GINT64_FORMAT "]", index);
    entity_at(design, array)->low = MIN(entity_at(design, array)->low, index);
    entity_at(design, array)->high = MAX(entity_at(design, array)->high, index);
    return reach(design, array, name, lexeme);
}

// What a declaration names. It may reach through a parameter into another instance.
static uint32_t reach_target(Design *design, uint32_t number, uint32_t scope) {
    const struct expression *target = expression_at(design, number);
    const char *name = syntax_text(&design->syntax, target->lexeme);
    if (target->form == FORM_NAME)
        return reach(design, scope, name, target->lexeme);
    if (target->form != FORM_MEMBER && target->form != FORM_INDEX)
        return syntax_fail(&design->syntax, target->lexeme, "expected a name here.");
    if (!syntax_descend(&design->syntax, target->lexeme))
        return 0;
    uint32_t whole = reach_target(design, target->parts[0], scope);
    design->syntax.depth--;
    if (entity_at(design, whole)->kind == ENTITY_DEFINITION)
        whole =
            term_entity(design, lower(design, target->parts[0], (struct context){.scope = scope}));
    if (whole == NONE || entity_at(design, whole)->kind == ENTITY_VARIABLE)
        return syntax_fail(&design->syntax, target->lexeme,
                           "this is neither an instance nor an array, so it has no parts.");
    return target->form == FORM_MEMBER
               ? reach(design, whole, name, target->lexeme)
               : reach_element(design, whole, lower_number(design, target->parts[1], scope),
                               target->lexeme);
}

static bool claim(Design *design, uint32_t entity, enum entity_kind kind, uint32_t lexeme) {
    if (entity_at(design, entity)->kind != ENTITY_GROUP)
        syntax_fail(&design->syntax, lexeme, "\"%s\" is declared twice. Rename one.",
                    design->scopes->names.strings.items[entity]);
    if (!design->syntax.error)
        entity_at(design, entity)->kind = kind;
    return !design->syntax.error;
}

static void define(Design *design, uint32_t entity, uint32_t expression, struct context context,
                   uint32_t lexeme) {
    if (expression_at(design, expression)->form == FORM_LIST) {
        int64_t index = 0;
        for (uint32_t part = expression_at(design, expression)->parts[0];
             part && !design->syntax.error; part = expression_at(design, part)->sibling)
            define(design, reach_element(design, entity, index++, lexeme), part, context, lexeme);
    } else if (claim(design, entity, ENTITY_DEFINITION, lexeme)) {
        entity_at(design, entity)->number = expression;
        entity_at(design, entity)->scope = context.scope;
        entity_at(design, entity)->line = context.line;
    }
}

static struct variable *add_variable(Design *design, uint32_t entity, struct type type,
                                     bool is_input) {
    uint32_t number = entity_at(design, entity)->number = (uint32_t)design->variables.count;
    struct variable variable = {design->scopes->names.strings.items[entity], type,
                                .is_input = is_input};
    variable.terms[NOW] =
        circuit_variable(&design->circuit, type, number, is_input ? READS_INPUT : 0);
    variable.terms[NEXT] = is_input ? variable.terms[NOW]
                                    : circuit_variable(&design->circuit, type, number, READS_NEXT);
    names_add(&design->variable_names, variable.name);
    VEC_PUSH(&design->variables, variable);
    return VEC_LAST(&design->variables);
}

static struct span read_range(Design *design, uint32_t number, uint32_t scope) {
    const struct expression *range = expression_at(design, number);
    struct span span = {0};
    if (range->form != FORM_RANGE)
        syntax_fail(&design->syntax, range->lexeme,
                    "expected a type, such as boolean, 0..7 or {on, off}.");
    span.low = lower_number(design, range->parts[0], scope);
    span.high = lower_number(design, range->parts[1], scope);
    if (span.low > span.high)
        syntax_fail(&design->syntax, range->lexeme,
                    "this range is empty. Put the lower bound first.");
    return span;
}

static struct type read_members(Design *design, const struct expression *set, uint32_t scope,
                                span_vec *domain) {
    uint32_t widest = TERM_UNDEFINED;
    for (uint32_t part = set->parts[0]; part; part = expression_at(design, part)->sibling) {
        const struct expression *member = expression_at(design, part);
        uint32_t term = member->form == FORM_NAME
                            ? design_symbol(design, syntax_text(&design->syntax, member->lexeme))
                        : member->form == FORM_TRUTH
                            ? lower(design, part, (struct context){.scope = scope})
                            : integer_term(design, lower_number(design, part, scope));
        if (lower_common_type(design, member->lexeme, widest, term).sort ==
            type_of(design, term).sort)
            widest = term;
        circuit_members(&design->circuit, term, design->circuit.constants.items, domain);
    }
    if (domain->count == 0)
        syntax_fail(&design->syntax, set->lexeme, "this type has no values. List at least one.");
    return type_of(design, widest);
}

static struct type read_type(Design *design, uint32_t number, uint32_t scope, span_vec *domain) {
    const struct expression *type = expression_at(design, number);
    if (type->form == FORM_SET)
        return read_members(design, type, scope, domain);
    if (type->form != FORM_WORD_TYPE) {
        bool is_boolean = type->form == FORM_BOOLEAN_TYPE;
        VEC_PUSH(domain,
                 is_boolean ? (struct span){false, true, 0} : read_range(design, number, scope));
        return is_boolean ? BOOLEAN_TYPE : INTEGER_TYPE;
    }
    int64_t width = type->parts[0] ? lower_number(design, type->parts[0], scope) : 0;
    if (width < 1 || width > SMV_MAX_WIDTH)
        width = 1 + syntax_fail(&design->syntax, type->lexeme,
                                "only words of 1 to %d bits are supported. Split this one.",
                                SMV_MAX_WIDTH);
    bool is_signed = strcmp(syntax_text(&design->syntax, type->lexeme - 1), "signed") == 0;
    scalar low = is_signed ? -((scalar)1 << (width - 1)) : 0;
    VEC_PUSH(domain, (struct span){low, low + ((scalar)1 << width) - 1, 0});
    return (struct type){is_signed ? SORT_SIGNED : SORT_UNSIGNED, (uint8_t)width};
}

static const struct module *find_module(Design *design, uint32_t lexeme) {
    const char *name = syntax_text(&design->syntax, lexeme);
    uint32_t number = names_find(&design->scopes->modules, name);
    if (number == NONE)
        syntax_fail(&design->syntax, lexeme,
                    "there is no module \"%s\". Check its spelling, or add it.", name);
    return number == NONE ? NULL : &design->syntax.modules.items[number];
}

static void declare_items(struct declaring *declaring, const struct module *module,
                          uint32_t instance);

static void instantiate(struct declaring *declaring, uint32_t entity, const struct expression *type,
                        uint32_t scope) {
    Design *design = declaring->design;
    const struct module *module = find_module(design, type->lexeme);
    if (!module || !claim(design, entity, ENTITY_INSTANCE, type->lexeme))
        return;
    bool is_process = strcmp(syntax_text(&design->syntax, type->lexeme - 1), "process") == 0;
    entity_at(design, entity)->scope = is_process ? entity : entity_at(design, scope)->scope;
    if (is_process)
        VEC_PUSH(&design->scopes->processes, entity);
    uint32_t formal = module->parameters;
    uint32_t actual = type->parts[0];
    for (; formal && actual; formal = expression_at(design, formal)->sibling,
                             actual = expression_at(design, actual)->sibling)
        define(design, reach_target(design, formal, entity), actual,
               (struct context){.scope = scope}, expression_at(design, formal)->lexeme);
    if (formal || actual)
        syntax_fail(&design->syntax, type->lexeme,
                    "this has too %s arguments for the module on line %u.", formal ? "few" : "many",
                    design->syntax.lexemes.items[module->name].line);
    declare_items(declaring, module, entity);
}

static void declare(struct declaring *declaring, const struct item *item, uint32_t entity,
                    uint32_t type, uint32_t scope) {
    Design *design = declaring->design;
    const struct expression *written = expression_at(design, type);
    if (written->form == FORM_INSTANCE_TYPE) {
        instantiate(declaring, entity, written, scope);
    } else if (written->form == FORM_ARRAY_TYPE) {
        struct span range = read_range(design, written->parts[0], scope);
        if (range.high - range.low >= SMV_MAX_NAMES)
            syntax_fail(&design->syntax, written->lexeme, TOO_MANY_NAMES, SMV_MAX_NAMES);
        for (scalar index = range.low; index <= range.high && !design->syntax.error; index++)
            declare(declaring, item, reach_element(design, entity, (int64_t)index, item->first),
                    written->parts[1], scope);
    } else if (claim(design, entity, ENTITY_VARIABLE, item->first)) {
        span_vec domain = {0};
        entity_at(design, entity)->number = NONE;
        struct type read = read_type(design, type, scope, &domain);
        spans_settle(&domain);
        struct variable *variable = add_variable(design, entity, read, item->section == FORM_IVAR);
        variable->domain = domain;
        variable->line = design->syntax.lexemes.items[item->first].line;
        variable->is_frozen = item->section == FORM_FROZENVAR;
    }
}

// Types may use the definitions of plain names, wherever those stand. Other definitions may reach
// into instances, and wait until all of those are there.
static bool is_defined_early(const Design *design, const struct item *item) {
    return item->section == FORM_DEFINE && expression_at(design, item->target)->form == FORM_NAME;
}

static void define_item(Design *design, const struct item *item, uint32_t instance) {
    struct context context = {instance, .line = design->syntax.lexemes.items[item->first].line};
    define(design, reach_target(design, item->target, instance), item->value, context, item->first);
}

static void declare_items(struct declaring *declaring, const struct module *module,
                          uint32_t instance) {
    Design *design = declaring->design;
    const struct item *items = design->syntax.items.items;
    for (uint32_t i = module->first_item; i < module->end_item && !design->syntax.error; i++)
        if (is_defined_early(design, &items[i]))
            define_item(design, &items[i], instance);
    for (uint32_t i = module->first_item; i < module->end_item && !design->syntax.error; i++) {
        const struct item *item = &items[i];
        VEC_PUSH(&declaring->items, (struct placed_item){i, instance});
        if (declaring->items.count > SMV_MAX_TERMS || declaring->depth > SMV_MAX_NESTED_PARTS)
            syntax_fail(
                &design->syntax, item->first,
                "the model grows too large as it is flattened. No module may include itself.");
        if (item->section <= FORM_FROZENVAR)
            declare(declaring, item, reach_target(design, item->target, instance), item->value,
                    instance);
        for (uint32_t part = item->value; item->section == FORM_CONSTANTS && part;
             part = expression_at(design, part)->sibling)
            design_symbol(design,
                          syntax_text(&design->syntax, expression_at(design, part)->lexeme));
        const struct module *included =
            item->section == FORM_ISA ? find_module(design, item->first + 1) : NULL;
        declaring->depth += included != NULL;
        if (included)
            declare_items(declaring, included, instance);
        declaring->depth -= included != NULL;
    }
}

static uint32_t process_symbol(Design *design, uint32_t process) {
    return design_symbol(design, process ? design->scopes->names.strings.items[process] : "main");
}

uint32_t lower_running(Design *design, uint32_t process) {
    return design->selector == NONE
               ? TERM_TRUE
               : circuit_logic(&design->circuit, OP_EQUAL,
                               design->variables.items[design->selector].terms[NOW],
                               process_symbol(design, process));
}

static void add_selector(Design *design) {
    uint32_t entity = reach(design, 0, "_process_selector_", 0);
    if (!claim(design, entity, ENTITY_VARIABLE, 0))
        return;
    design->selector = (uint32_t)design->variables.count;
    struct variable *selector = add_variable(design, entity, (struct type){SORT_SYMBOL, 0}, true);
    VEC_EACH(process, &design->scopes->processes) {
        uint32_t symbol = process_symbol(design, *process);
        circuit_members(&design->circuit, symbol, design->circuit.constants.items,
                        &selector->domain);
    }
    spans_settle(&selector->domain);
}

void scopes_declare(Design *design) {
    struct scopes *scopes = design->scopes = g_new0(struct scopes, 1);
    names_add(&scopes->names, "");
    VEC_PUSH(&scopes->entities, (struct entity){.kind = ENTITY_INSTANCE});
    VEC_PUSH(&scopes->processes, 0);
    VEC_EACH(module, &design->syntax.modules)
        if (names_add(&scopes->modules, syntax_text(&design->syntax, module->name)) !=
            module - design->syntax.modules.items)
            syntax_fail(&design->syntax, module->name,
                        "there are two modules of this name. Rename one.");
    uint32_t top = names_find(&scopes->modules, "main");
    if (top == NONE)
        syntax_fail(&design->syntax, 0,
                    "there is no MODULE main. Add one that holds an instance of the others.");
    if (design->syntax.error)
        return;
    struct declaring declaring = {.design = design};
    declare_items(&declaring, &design->syntax.modules.items[top], 0);
    scopes->items = declaring.items.items;
    scopes->item_count = declaring.items.count;
    VEC_EACH(placed, &declaring.items) {
        const struct item *item = &design->syntax.items.items[placed->item];
        if (!design->syntax.error && item->section == FORM_DEFINE &&
            !is_defined_early(design, item))
            define_item(design, item, placed->instance);
    }
    if (scopes->processes.count > 1)
        add_selector(design);
}

void scopes_free(struct scopes *scopes) {
    if (!scopes)
        return;
    names_clear(&scopes->names);
    names_clear(&scopes->modules);
    VEC_FREE(&scopes->entities);
    VEC_FREE(&scopes->processes);
    g_free(scopes->items);
    g_free(scopes);
}

bool design_defines(const Design *design, const char *name) {
    return names_find(&design->scopes->names, name) != NONE || strcmp(name, "running") == 0 ||
           g_str_has_suffix(name, ".running");
}

const char *design_instance_name(const Design *design, uint32_t instance) {
    return design->scopes->names.strings.items[instance];
}
