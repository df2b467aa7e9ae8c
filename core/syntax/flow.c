// The walk over a file's statements: which condition decides whether each one runs.
#include "base/text.h"
#include "syntax/flow_walk.h"

// Code that nests deeper than this has no links.
enum {
    DEEPEST = 500
};

static bool is_arm(const struct frame *parent, const struct frame *frame) {
    static const char *const fields[] = {"consequence", "alternative", "body"};
    if (frame->construct == CONSTRUCT_ARM)
        return true;
    for (size_t i = 0; parent->condition == parent->head && i < G_N_ELEMENTS(fields); i++)
        if ((parent->construct == CONSTRUCT_CHOICE || parent->construct == CONSTRUCT_LOOP) &&
            node_field(parent->node, fields[i]).id == frame->node.id)
            return true;
    return frame->construct == CONSTRUCT_CHOICE &&
           g_str_has_suffix(ts_node_type(frame->node), "_clause");
}

static uint32_t add_region(region_vec *regions, TSNode node, uint32_t parent, uint32_t choice_end) {
    VEC_PUSH(regions, (struct region){ts_node_start_byte(node), ts_node_end_byte(node), parent,
                                      choice_end, false, NONE, false});
    return (uint32_t)regions->count - 1;
}

static void enter_arm(struct walk *walk, struct frame *parent, struct frame *frame) {
    frame->guard = parent->condition ? parent->condition : parent->guard;
    frame->arm =
        add_region(&walk->arms, frame->node, frame->arm,
                   parent->construct == CONSTRUCT_LOOP ? 0 : ts_node_end_byte(parent->node));
    struct region *arm = VEC_LAST(&walk->arms);
    arm->previous = parent->last_arm;
    arm->is_otherwise = arm->previous != NONE &&
                        strcmp(ts_node_type(parent->node), "if_statement") == 0 &&
                        strcmp(ts_node_type(frame->node), "elif_clause") != 0;
    parent->last_arm = frame->arm;
}

static void enter_function(struct walk *walk, struct frame *frame) {
    TSNode body = node_field(frame->node, "body");
    uint32_t first = node_first_line(frame->node);
    VEC_PUSH(&walk->flow->routines,
             (struct routine){.name = walk_name(walk, node_innermost_name(frame->node)),
                              .first_line = first,
                              .body_line = ts_node_is_null(body) ? first : node_first_line(body),
                              .last_line = node_last_line(frame->node)});
    frame->routine = (uint32_t)walk->flow->routines.count - 1;
    frame->guard = frame->condition = 0;
    frame->loop = NONE;
    frame->head = first;
}

static void enter_jump(struct walk *walk, struct frame *frame) {
    frame->escape = frame->guard;
    frame->escapes_function = frame->construct != CONSTRUCT_BREAK;
    if (frame->construct != CONSTRUCT_RETURN || frame->routine == NONE)
        return;
    if (frame->arm != NONE)
        walk->arms.items[frame->arm].leaves = true;
    if (ts_node_named_child_count(frame->node) > 0)
        VEC_PUSH(&walk->flow->routines.items[frame->routine].returns, frame->head);
}

static void begin_statement(struct walk *walk, struct frame *frame) {
    frame->head = node_first_line(frame->node);
    if (frame->guard != 0 || frame->routine != NONE)
        VEC_PUSH(&walk->flow->links,
                 (struct link){.from = frame->guard,
                               .to = frame->head,
                               .name = NONE,
                               .routine = frame->guard ? NONE : frame->routine});
}

static void note_line(struct walk *walk, const struct frame *frame) {
    static const uint8_t traits[] = {
        [CONSTRUCT_FUNCTION] = TRAIT_HEADER, [CONSTRUCT_CHOICE] = TRAIT_CONDITION,
        [CONSTRUCT_LOOP] = TRAIT_LOOP,       [CONSTRUCT_RETURN] = TRAIT_RETURN,
        [CONSTRUCT_EXIT] = TRAIT_JUMP,       [CONSTRUCT_BREAK] = TRAIT_JUMP,
        [CONSTRUCT_CALL] = TRAIT_CALL};
    uint32_t line = node_first_line(frame->node);
    walk->flow->traits[line] |= traits[frame->construct];
    if (ts_node_child_count(frame->node) > 0 || ts_node_is_extra(frame->node))
        return;
    const char *type = ts_node_type(frame->node);
    if (strchr("<>=!", *type) && text_is_one_of(type, "< > <= >= == !="))
        walk->flow->traits[line] |= TRAIT_COMPARISON;
    if (walk->flow->heads[line] == 0 && *type != '}' && strcmp(type, "else") != 0)
        walk->flow->heads[line] = frame->head;
}

static bool starts_statement(const struct frame *frame) {
    const char *type = ts_node_type(frame->node);
    if (frame->construct == CONSTRUCT_BODY || g_str_has_suffix(type, "parameter_declaration"))
        return false;
    return frame->construct == CONSTRUCT_CHOICE || frame->construct == CONSTRUCT_LOOP ||
           g_str_has_suffix(type, "statement") || g_str_has_suffix(type, "declaration");
}

static bool enter(TSNode node, void *context) {
    struct walk *walk = context;
    struct frame *parent = VEC_LAST(&walk->frames);
    struct frame frame = *parent;
    frame.node = node;
    frame.construct = construct_of(walk, node);
    frame.escape = 0;
    frame.escapes_function = false;
    frame.last_arm = NONE;
    if (is_arm(parent, &frame))
        enter_arm(walk, parent, &frame);
    if (frame.construct == CONSTRUCT_FUNCTION)
        enter_function(walk, &frame);
    else if (starts_statement(&frame))
        begin_statement(walk, &frame);
    if (frame.construct == CONSTRUCT_CHOICE || frame.construct == CONSTRUCT_LOOP)
        frame.condition = frame.head;
    else if (frame.arm != parent->arm && frame.construct != CONSTRUCT_BODY)
        frame.condition = 0;
    if (frame.construct == CONSTRUCT_LOOP)
        frame.loop = add_region(&walk->loops, node, frame.loop, 0);
    if (frame.construct >= CONSTRUCT_RETURN && frame.construct <= CONSTRUCT_BREAK)
        enter_jump(walk, &frame);
    if (frame.construct == CONSTRUCT_FUNCTION ||
        (!walk->rules->assignment_declares && frame.construct >= CONSTRUCT_BODY &&
         frame.construct <= CONSTRUCT_LOOP)) {
        frame.scope_start = ts_node_start_byte(node);
        frame.scope_end = ts_node_end_byte(node);
    }
    VEC_PUSH(&walk->frames, frame);
    note_line(walk, &frame);
    walk_note_names(walk);
    return walk->frames.count < DEEPEST;
}

// What follows a choice that may jump away depends on the condition of that jump.
static void leave(TSNode node, void *context) {
    struct walk *walk = context;
    const struct frame *frame = &walk->frames.items[--walk->frames.count];
    struct frame *parent = VEC_LAST(&walk->frames);
    if (frame->construct == CONSTRUCT_CHOICE && parent->construct == CONSTRUCT_CHOICE &&
        g_str_has_suffix(ts_node_type(node), "_clause"))
        parent->condition = frame->head;
    bool ends_breaks = frame->construct == CONSTRUCT_LOOP || strstr(ts_node_type(node), "switch");
    if (!frame->escape || frame->construct == CONSTRUCT_FUNCTION ||
        (ends_breaks && !frame->escapes_function))
        return;
    parent->escape = frame->escape;
    parent->escapes_function |= frame->escapes_function;
    if (frame->arm == parent->arm)
        parent->guard = frame->escape;
}

static uint8_t *mark_constructs(const Tree *tree) {
    const struct flow_rules *rules = &tree->language->flow;
    const char *const types[] = {
        [CONSTRUCT_FUNCTION] = tree->language->functions,
        [CONSTRUCT_BODY] = tree->language->bodies,
        [CONSTRUCT_CHOICE] = rules->choices,
        [CONSTRUCT_LOOP] = rules->loops,
        [CONSTRUCT_ARM] = rules->arms,
        [CONSTRUCT_RETURN] = "return_statement",
        [CONSTRUCT_EXIT] = rules->exits,
        [CONSTRUCT_BREAK] = "break_statement continue_statement",
        [CONSTRUCT_ASSIGNMENT] = rules->assignments,
        [CONSTRUCT_DECLARATION] = rules->declarations,
        [CONSTRUCT_GLOBAL] = "global_statement",
        [CONSTRUCT_FIELD] = rules->fields,
        [CONSTRUCT_PART] = rules->parts,
        [CONSTRUCT_CALL] = rules->calls,
    };
    uint8_t *constructs = tree_type_table();
    for (size_t construct = 0; construct < G_N_ELEMENTS(types); construct++)
        tree_mark_types(tree, types[construct], constructs, (uint8_t)construct);
    return constructs;
}

Flow *flow_new(const Tree *tree) {
    if (!tree || !tree->language->flow.choices)
        return NULL;
    Flow *flow = g_new0(Flow, 1);
    flow->line_count = tree->document->line_count;
    flow->traits = g_new0(uint8_t, flow->line_count + 2);
    flow->heads = g_new0(uint32_t, flow->line_count + 2);
    g_autofree uint8_t *constructs = mark_constructs(tree);
    g_autoptr(GHashTable) roles = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    struct walk walk = {.tree = tree,
                        .rules = &tree->language->flow,
                        .constructs = constructs,
                        .flow = flow,
                        .roles = roles};
    TSNode root = ts_tree_root_node(tree->syntax);
    VEC_PUSH(&walk.frames,
             (struct frame){.node = root, .routine = NONE, .arm = NONE, .loop = NONE});
    tree_walk(root, &(struct visitor){enter, leave}, &walk);
    VEC_EACH(variable, &walk.variables)
        reaching_link(flow, variable, &walk.arms, &walk.loops);
    VEC_FREE(&walk.frames);
    VEC_FREE(&walk.arms);
    VEC_FREE(&walk.loops);
    VEC_FREE(&walk.variables);
    VEC_FREE(&walk.visible);
    return flow;
}

void flow_free(Flow *flow) {
    if (!flow)
        return;
    VEC_EACH(routine, &flow->routines)
        VEC_FREE(&routine->returns);
    names_clear(&flow->names);
    VEC_FREE(&flow->links);
    VEC_FREE(&flow->mentions);
    VEC_FREE(&flow->routines);
    g_free(flow->traits);
    g_free(flow->heads);
    g_free(flow);
}
