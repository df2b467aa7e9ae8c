// Reads a design and its specifications.
#include "smv/design.h"

#include "base/parallel.h"
#include "base/stream.h"
#include "base/text.h"
#include "smv/relations.h"
#include "smv/scopes.h"

// What is asked of the deep stack.
struct request {
    Design *design;
    const char *path, *text;
    bool adds;
    uint32_t term, instance;
};

static uint32_t find_instance(Design *design, const struct item *item, uint32_t scope) {
    uint32_t instance =
        item->target
            ? term_entity(design, lower(design, item->target, (struct context){.scope = scope}))
            : scope;
    return instance != NONE ? instance
                            : syntax_fail(&design->syntax, item->formula_end,
                                          "IN takes the name of an instance.");
}

static void add_spec(Design *design, const struct item *item, uint32_t instance) {
    const struct lexeme *lexemes = design->syntax.lexemes.items;
    struct spec spec = {item->section, lexemes[item->first].line, .instance = instance,
                        .expression = item->value};
    spec.term = spec.marked = lower_truth(design, item->value, (struct context){.scope = instance});
    const char *problem = goal_build(&spec.violation, design, spec.kind, spec.term);
    while (design->fact_lines.count < design->facts.count)
        VEC_PUSH(&design->fact_lines, spec.line);
    if (problem)
        syntax_fail(&design->syntax, item->first, "%s", problem);
    if (design->syntax.error) {
        goal_clear(&spec.violation);
        return;
    }
    GString *formula = g_string_new(NULL);
    lexemes_append_text(formula, lexemes + item->formula, lexemes + item->formula_end);
    spec.formula = g_string_free(formula, false);
    VEC_PUSH(&design->specs, spec);
}

char *spec_text(const Design *design, const struct spec *spec, bool negated) {
    return g_strconcat(spec->kind == FORM_CTLSPEC   ? "SPEC "
                       : spec->kind == FORM_LTLSPEC ? "LTLSPEC "
                                                    : "INVARSPEC ",
                       negated ? "!(" : "", spec->formula, negated ? ")" : "",
                       spec->instance ? " IN " : "", design_instance_name(design, spec->instance),
                       NULL);
}

static int compare_placed(const void *first, const void *second) {
    const struct placed_item *one = first;
    const struct placed_item *other = second;
    return one->item != other->item ? ORDER(one->item, other->item)
                                    : ORDER(one->instance, other->instance);
}

static void *flatten(void *context) {
    const struct request *request = context;
    Design *design = request->design;
    syntax_read_model(&design->syntax, request->path, request->text);
    design->line_count = VEC_LAST(&design->syntax.lexemes)->line;
    if (!design->syntax.error)
        scopes_declare(design);
    if (design->syntax.error)
        return NULL;
    relations_gather(design, 0);
    vec_sort(design->scopes->items, design->scopes->item_count, sizeof(struct placed_item),
             compare_placed);
    for (size_t i = 0; i < design->scopes->item_count && !design->syntax.error; i++) {
        struct placed_item placed = design->scopes->items[i];
        const struct item *item = &design->syntax.items.items[placed.item];
        if (form_is_spec(item->section))
            add_spec(design, item, find_instance(design, item, placed.instance));
    }
    return NULL;
}

Design *design_new(const char *path, const char *text, GError **error) {
    g_autoptr(Design) design = g_new0(Design, 1);
    design->selector = NONE;
    design->fact_numbers = g_hash_table_new(NULL, NULL);
    circuit_begin(&design->circuit);
    call_on_deep_stack(flatten, &(struct request){design, path, .text = text});
    return error_pass(error, &design->syntax.error) ? g_steal_pointer(&design) : NULL;
}

Design *design_read(const char *path, GError **error) {
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    g_autoptr(GString) text = g_string_new(NULL);
    return stream && stream_read_text(stream, text, SMV_MAX_SIZE, error)
               ? design_new(path, text->str, error)
               : NULL;
}

void design_warn(const Design *design, GPtrArray *warnings) {
    g_autoptr(GPtrArray) places = strings_new();
    VEC_EACH(item, &design->syntax.items)
        if (item->section == FORM_UNCHECKED)
            g_ptr_array_add(places,
                            g_strdup_printf("%s:%u", design_path(design),
                                            design->syntax.lexemes.items[item->first].line));
    warn_about(warnings, places, "Left out, as PSLSPEC and COMPUTE are not supported", "");
    if (design->specs.count == 0)
        warn(warnings, "%s: has nothing to check. Add a SPEC, LTLSPEC or INVARSPEC.",
             design_path(design));
}

static void *read_spec(void *context) {
    struct request *request = context;
    Design *design = request->design;
    struct item item = syntax_read_spec(&design->syntax, request->text);
    request->instance = find_instance(design, &item, 0);
    if (request->adds)
        add_spec(design, &item, request->instance);
    else
        request->term = lower(design, item.value, (struct context){.scope = request->instance});
    return NULL;
}

bool design_add_spec(Design *design, const char *text, GError **error) {
    call_on_deep_stack(read_spec, &(struct request){design, .text = text, .adds = true});
    return error_pass(error, &design->syntax.error);
}

uint32_t design_find_term(Design *design, const char *text, uint32_t *instance) {
    struct request request = {design, .text = text};
    call_on_deep_stack(read_spec, &request);
    *instance = request.instance;
    return error_pass(NULL, &design->syntax.error) ? request.term : NONE;
}

static void *mark(void *context) {
    Design *design = context;
    relations_gather(design, LOWER_MARKED);
    VEC_EACH(spec, &design->specs)
        spec->marked =
            lower(design, spec->expression, (struct context){spec->instance, LOWER_MARKED, NONE});
    return NULL;
}

bool design_mark(Design *design, GError **error) {
    call_on_deep_stack(mark, design);
    return error_pass(error, &design->syntax.error);
}

void design_free(Design *design) {
    if (!design)
        return;
    syntax_clear(&design->syntax);
    circuit_clear(&design->circuit);
    scopes_free(design->scopes);
    VEC_EACH(variable, &design->variables)
        VEC_FREE(&variable->domain);
    VEC_FREE(&design->variables);
    names_clear(&design->variable_names);
    names_clear(&design->symbols);
    VEC_FREE(&design->start.constraints);
    VEC_FREE(&design->start.cone);
    VEC_FREE(&design->step.constraints);
    VEC_FREE(&design->step.cone);
    VEC_FREE(&design->facts);
    VEC_FREE(&design->fact_lines);
    g_hash_table_unref(design->fact_numbers);
    VEC_EACH(spec, &design->specs) {
        g_free(spec->formula);
        goal_clear(&spec->violation);
    }
    VEC_FREE(&design->specs);
    g_free(design);
}

bool is_design_file(const char *path) {
    g_autofree char *lower_case = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower_case, ".smv") || g_str_has_suffix(lower_case, ".smv.gz");
}
