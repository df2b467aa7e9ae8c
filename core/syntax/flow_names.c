// Which names a statement reads, sets, declares and calls.
#include "base/text.h"
#include "syntax/flow_walk.h"

enum {
    LONGEST_NAME = 100,
    DEEPEST_TARGET = 16
};

// Bits. A name without a role is read.
enum {
    READS = 1,
    SETS = 2,
    PARTLY = 4,
    DECLARES = 8,
    IS_PARAMETER = 16,
    IS_FIELD = 32,
    IS_GLOBAL = 64,
};

struct role {
    unsigned bits;
    uint32_t place; // from which a setting holds
};

uint32_t walk_name(struct walk *walk, TSNode node) {
    if (ts_node_is_null(node))
        return NONE;
    char text[LONGEST_NAME + 1];
    size_t length = MIN(ts_node_end_byte(node) - ts_node_start_byte(node), LONGEST_NAME);
    *(char *)mempcpy(text, walk->tree->document->text + ts_node_start_byte(node), length) = '\0';
    uint32_t name = names_add(&walk->flow->names, text);
    if (name == walk->visible.count)
        VEC_PUSH(&walk->visible, NONE);
    return name;
}

static TSNode first_field(TSNode node, const char *const *fields) {
    TSNode found = {0};
    for (; *fields && ts_node_is_null(found); fields++)
        found = node_field(node, *fields);
    return found;
}

#define FIELD(node, ...) first_field(node, (const char *const[]){__VA_ARGS__, NULL})

static void give_role(struct walk *walk, TSNode name, struct role role) {
    if (!ts_node_is_null(name) && !g_hash_table_contains(walk->roles, name.id))
        g_hash_table_insert(walk->roles, (void *)name.id, g_memdup2(&role, sizeof role));
}

// Gives the role to the names that a target, such as `a`, `*p`, `(a, b)` or `a.b[i]`, comes down
// to.
static void mark_target(struct walk *walk, TSNode target, struct role role, int depth) {
    if (ts_node_is_null(target) || depth > DEEPEST_TARGET)
        return;
    enum construct construct = construct_of(walk, target);
    TSNode inner = FIELD(target, "declarator", "name");
    if (construct == CONSTRUCT_FIELD) {
        give_role(walk, FIELD(target, "field", "attribute"),
                  (struct role){role.bits | IS_FIELD, 0});
    } else if (construct == CONSTRUCT_PART) {
        mark_target(walk, ts_node_named_child(target, 0),
                    (struct role){READS | SETS | PARTLY, role.place}, depth + 1);
    } else if (ts_node_child_count(target) == 0) {
        give_role(walk, target, role);
    } else if (!ts_node_is_null(inner)) {
        mark_target(walk, inner, role, depth + 1);
    } else if (construct != CONSTRUCT_CALL) {
        TSTreeCursor cursor = ts_tree_cursor_new(target);
        for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
             more = ts_tree_cursor_goto_next_sibling(&cursor))
            mark_target(walk, ts_tree_cursor_current_node(&cursor), role, depth + 1);
        ts_tree_cursor_delete(&cursor);
    }
}

static unsigned plain_setting(const struct walk *walk) {
    return SETS | (walk->rules->assignment_declares ? DECLARES : 0);
}

static void note_assignment(struct walk *walk, TSNode node) {
    TSNode target = node_field(node, "left");
    TSNode sign = node_field(node, "operator");
    bool updates =
        ts_node_is_null(target) || (!ts_node_is_null(sign) && strcmp(ts_node_type(sign), "=") != 0);
    mark_target(walk, ts_node_is_null(target) ? ts_node_named_child(node, 0) : target,
                (struct role){updates ? READS | SETS : plain_setting(walk), ts_node_end_byte(node)},
                0);
}

// A declarator without a value, as in `int n;`, sets nothing.
static void note_declaration(struct walk *walk, TSNode node) {
    bool is_loop = construct_of(walk, node) == CONSTRUCT_LOOP;
    unsigned also = g_str_has_prefix(ts_node_type(node), "parameter") ? IS_PARAMETER : 0;
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;
         more = ts_tree_cursor_goto_next_sibling(&cursor)) {
        const char *field = ts_tree_cursor_current_field_name(&cursor);
        if (!field || !text_is_one_of(field, "declarator name left alias"))
            continue;
        TSNode target = ts_tree_cursor_current_node(&cursor);
        bool has_value = is_loop || *field != 'd' || !ts_node_is_null(node_field(target, "value"));
        uint32_t place = ts_node_end_byte(is_loop || *field == 'd' ? target : node);
        mark_target(walk, target, (struct role){DECLARES | also | (has_value ? SETS : 0), place},
                    0);
    }
    ts_tree_cursor_delete(&cursor);
}

static void note_parameters(struct walk *walk, TSNode function) {
    TSNode holder = function;
    for (int depth = 0; depth < DEEPEST_TARGET && !ts_node_is_null(holder) &&
                        ts_node_is_null(node_field(holder, "parameters"));
         depth++)
        holder = node_field(holder, "declarator");
    struct role role = {DECLARES | SETS | IS_PARAMETER, ts_node_start_byte(function)};
    mark_target(walk, node_field(holder, "parameters"), role, 0);
    mark_target(walk, node_field(function, "receiver"), role, 0);
    give_role(walk, node_innermost_name(function), (struct role){0});
}

static void mention(struct walk *walk, enum mention_kind kind, uint32_t name, TSNode node) {
    VEC_PUSH(&walk->flow->mentions,
             (struct mention){kind, name, node_first_line(node), VEC_LAST(&walk->frames)->routine});
}

// A method that is called for no value, as in `items.add(x)`, is taken to change its object.
static void note_call(struct walk *walk, TSNode call) {
    TSNode callee = FIELD(call, "function", "name", "type");
    TSNode name = node_innermost_name(callee);
    bool is_statement =
        g_str_has_suffix(ts_node_type(VEC_LAST(&walk->frames)[-1].node), "expression_statement");
    if (ts_node_is_null(name))
        return;
    give_role(walk, name, (struct role){0});
    mention(walk, is_statement ? MENTION_CALL : MENTION_CALL_FOR_VALUE, walk_name(walk, name),
            name);
    TSNode object = construct_of(walk, callee) == CONSTRUCT_FIELD ? ts_node_named_child(callee, 0)
                                                                  : node_field(call, "object");
    if (is_statement)
        mark_target(walk, object, (struct role){READS | SETS | PARTLY, ts_node_end_byte(call)}, 0);
}

static struct variable *find_variable(struct walk *walk, uint32_t name, uint32_t place) {
    uint32_t *found = &walk->visible.items[name];
    while (*found != NONE && walk->variables.items[*found].end < place)
        *found = walk->variables.items[*found].hidden;
    return *found == NONE ? NULL : &walk->variables.items[*found];
}

static struct variable *declare(struct walk *walk, uint32_t name, TSNode node, bool is_global) {
    const struct frame *frame = VEC_LAST(&walk->frames);
    struct variable *known = find_variable(walk, name, ts_node_start_byte(node));
    if (known && known->start == frame->scope_start)
        return known;
    VEC_PUSH(&walk->variables, (struct variable){.name = name,
                                                 .routine = frame->routine,
                                                 .start = frame->scope_start,
                                                 .end = frame->scope_end,
                                                 .hidden = walk->visible.items[name],
                                                 .is_global = is_global});
    walk->visible.items[name] = (uint32_t)walk->variables.count - 1;
    return VEC_LAST(&walk->variables);
}

static void note_name(struct walk *walk, TSNode node) {
    const struct frame *frame = VEC_LAST(&walk->frames);
    const struct role *given = g_hash_table_lookup(walk->roles, node.id);
    struct role role = given ? *given : (struct role){.bits = READS};
    uint32_t name = walk_name(walk, node);
    struct variable *variable = NULL;
    if (!(role.bits & IS_FIELD) && frame->routine != NONE)
        variable = role.bits & DECLARES ? declare(walk, name, node, role.bits & IS_GLOBAL)
                                        : find_variable(walk, name, ts_node_start_byte(node));
    if (role.bits & SETS && !(role.bits & IS_PARAMETER))
        walk->flow->traits[node_first_line(node)] |= TRAIT_ASSIGNMENT;
    if (!variable || variable->is_global) {
        if (role.bits & READS)
            mention(walk, MENTION_READ, name, node);
        if (role.bits & SETS)
            mention(walk, MENTION_WRITE, name, node);
        return;
    }
    struct access access = {.place = ts_node_start_byte(node),
                            .line = node_first_line(node),
                            .arm = frame->arm,
                            .loop = frame->loop};
    if (role.bits & READS)
        VEC_PUSH(&variable->uses, access);
    access.place = role.place;
    // The step in a loop's header stands before the body, but runs after it.
    bool is_step = role.bits & READS && frame->loop != NONE &&
                   (frame->arm == NONE ||
                    walk->arms.items[frame->arm].start <= walk->loops.items[frame->loop].start);
    access.is_partial = role.bits & PARTLY || is_step;
    access.is_guarded = frame->guard == access.line;
    access.is_parameter = role.bits & IS_PARAMETER;
    if (role.bits & SETS)
        VEC_PUSH(&variable->settings, access);
}

// What has its address taken may be set through it.
static bool takes_address(const struct walk *walk, TSNode node) {
    return walk->tree->document->text[ts_node_start_byte(node)] == '&' &&
           ts_node_named_child_count(node) == 1;
}

void walk_note_names(struct walk *walk) {
    const struct frame *frame = VEC_LAST(&walk->frames);
    TSNode node = frame->node;
    if (frame->construct == CONSTRUCT_FUNCTION)
        note_parameters(walk, node);
    else if (frame->construct == CONSTRUCT_ASSIGNMENT)
        note_assignment(walk, node);
    else if (frame->construct == CONSTRUCT_DECLARATION || frame->construct == CONSTRUCT_LOOP)
        note_declaration(walk, node);
    else if (frame->construct == CONSTRUCT_GLOBAL)
        mark_target(walk, node, (struct role){DECLARES | IS_GLOBAL, 0}, 0);
    else if (frame->construct == CONSTRUCT_FIELD)
        give_role(walk, FIELD(node, "field", "attribute"), (struct role){READS | IS_FIELD, 0});
    else if (frame->construct == CONSTRUCT_CALL)
        note_call(walk, node);
    else if (frame->construct == CONSTRUCT_PART && takes_address(walk, node))
        mark_target(walk, node, (struct role){0, ts_node_end_byte(node)}, 0);
    else if (text_is_one_of(ts_node_type(node), "identifier field_identifier"))
        note_name(walk, node);
}
