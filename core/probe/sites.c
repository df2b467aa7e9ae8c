#include "probe/sites.h"

#include "base/bitset.h"
#include "base/text.h"

enum {
    LONGEST_SWAP = 400, // bytes; each alternative is a copy
    DEEPEST = 200
};

static const struct probe_rules RULES[] = {
    {.languages = "C C++",
     .conditionals =
         "if_statement while_statement do_statement for_statement conditional_expression",
     .operations = "binary_expression assignment_expression update_expression",
     .literals = "number_literal true false",
     .statements =
         "expression_statement break_statement continue_statement goto_statement return_statement",
     .fixed =
         "sizeof_expression template_argument_list enum_specifier struct_specifier "
         "static_assert_declaration "
         "attribute_specifier preproc_def preproc_function_def preproc_call array_declarator "
         "subscript_designator gnu_asm_expression parameter_list decltype type_descriptor ERROR",
     .yes = "1",
     .no = "0",
     .test = "hotline_test(%u, !!(",
     .choice = "hotline_is(%u) ? (%s) : ",
     .skip = "if (hotline_is(%u)) {} else "},
    {.languages = "Python",
     .conditionals = "if_statement elif_clause while_statement conditional_expression if_clause",
     .operations = "binary_operator comparison_operator boolean_operator",
     .literals = "integer true false",
     .statements =
         "expression_statement break_statement continue_statement return_statement raise_statement",
     .fixed = "string decorator parameters lambda_parameters type case_pattern ERROR",
     .has_only_values = true,
     .yes = "True",
     .no = "False",
     .test = "_hotline_test(%u, (",
     .choice = "(%2$s) if _hotline_is(%1$u) else ",
     .skip = "if not _hotline_is(%u): "},
};

// Each operator, and then what it is swapped for.
static const char *const SWAPS[][4] = {{"<", "<=", ">=", "!="},
                                       {"<=", "<", "==", ">"},
                                       {">", ">=", "<=", "!="},
                                       {">=", ">", "==", "<"},
                                       {"==", "!=", "<=", ">="},
                                       {"!=", "==", "<", ">"},
                                       {"+", "-"},
                                       {"-", "+"},
                                       {"*", "/", "+"},
                                       {"/", "*"},
                                       {"%", "/"},
                                       {"//", "/", "*"},
                                       {"<<", ">>"},
                                       {">>", "<<"},
                                       {"&", "|"},
                                       {"|", "&"},
                                       {"&&", "||"},
                                       {"||", "&&"},
                                       {"and", "or"},
                                       {"or", "and"},
                                       {"+=", "-=", "="},
                                       {"-=", "+="},
                                       {"++", "--"},
                                       {"--", "++"}};

const struct probe_rules *probe_rules_of(const char *path) {
    const struct language *language = language_of(path);
    for (size_t i = 0; language && i < G_N_ELEMENTS(RULES); i++)
        if (text_is_one_of(language->name, RULES[i].languages))
            return &RULES[i];
    return NULL;
}

void changes_clear(change_vec *changes) {
    VEC_EACH(change, changes)
        g_free(change->text);
    VEC_FREE(changes);
}

struct place_in_tree {
    TSNode node;
    bool in_function, is_tested;
};

struct finder {
    const Tree *tree;
    const struct probe_rules *rules;
    const uint64_t *lines;
    change_vec *changes;
    VEC(struct place_in_tree) path;
};

// Takes `text`.
static void add_change(const struct finder *finder, TSNode node, enum change_kind kind,
                       size_t first, char *text) {
    VEC_PUSH(finder->changes,
             (struct change){kind, node_first_line(node), ts_node_start_byte(node),
                             ts_node_end_byte(node), text, (uint32_t)first, false});
}

// The operator of an operation with one; else a null node.
static TSNode operator_of(TSNode node) {
    TSNode sign = node_field(node, "operator");
    return ts_node_is_null(sign) && ts_node_child_count(node) == 3 ? node_field(node, "operators")
                                                                   : sign;
}

static bool joins_truths(TSNode node) {
    TSNode sign = operator_of(node);
    return !ts_node_is_null(sign) && text_is_one_of(ts_node_type(sign), "&& || and or");
}

static bool only_wraps(TSNode node) {
    return text_is_one_of(ts_node_type(node),
                          "parenthesized_expression condition_clause not_operator");
}

// Whether nothing but the node's truth is used.
static bool is_tested(const struct finder *finder, const struct place_in_tree *parent,
                      TSNode node) {
    const char *type = ts_node_type(parent->node);
    if (!ts_node_is_named(node) || ts_node_is_extra(node) ||
        g_str_has_suffix(ts_node_type(node), "declaration") ||
        strcmp(ts_node_type(node), "init_statement") == 0)
        return false;
    if (joins_truths(parent->node))
        return parent->is_tested || !finder->rules->has_only_values;
    if (!text_is_one_of(type, finder->rules->conditionals))
        return parent->is_tested && only_wraps(parent->node);
    TSNode condition = node_field(parent->node, "condition");
    if (ts_node_is_null(condition) && finder->rules->has_only_values)
        condition = ts_node_named_child(parent->node, strcmp(type, "if_clause") != 0);
    return condition.id == node.id;
}

static void add_swaps(const struct finder *finder, TSNode node) {
    TSNode sign = operator_of(node);
    if (ts_node_is_null(sign) || node_first_line(node) != node_last_line(node) ||
        ts_node_end_byte(node) - ts_node_start_byte(node) > LONGEST_SWAP)
        return;
    const char *text = finder->tree->document->text;
    size_t first = finder->changes->count;
    for (size_t i = 0; i < G_N_ELEMENTS(SWAPS); i++)
        for (size_t k = 1; k < G_N_ELEMENTS(*SWAPS) && SWAPS[i][k] &&
                           strcmp(SWAPS[i][0], ts_node_type(sign)) == 0;
             k++)
            add_change(finder, node, CHANGE_OPERATOR, first,
                       g_strdup_printf("%.*s%s%.*s",
                                       (int)(ts_node_start_byte(sign) - ts_node_start_byte(node)),
                                       text + ts_node_start_byte(node), SWAPS[i][k],
                                       (int)(ts_node_end_byte(node) - ts_node_end_byte(sign)),
                                       text + ts_node_end_byte(sign)));
}

static void add_shifts(const struct finder *finder, TSNode node) {
    g_autofree char *text = node_text(finder->tree, node);
    size_t first = finder->changes->count;
    char *suffix = text;
    long long value = g_ascii_strtoll(text, &suffix, 0);
    if (text_is_one_of(ts_node_type(node), "true false"))
        add_change(finder, node, CHANGE_CONSTANT, first,
                   g_strdup(*ts_node_type(node) == 't' ? finder->rules->no : finder->rules->yes));
    for (int by = 1; suffix > text && !suffix[strspn(suffix, "uUlL")] && value > INT32_MIN &&
                     value < INT32_MAX && by >= -1;
         by -= 2)
        add_change(finder, node, CHANGE_CONSTANT, first,
                   g_strdup_printf("%lld%s", value + by, suffix));
}

// It must have its line's start to itself, and be neither a docstring nor a function's last return.
static bool can_skip(const struct finder *finder, const struct place_in_tree *parent, TSNode node) {
    const Document *document = finder->tree->document;
    const char *start = document->text + ts_node_start_byte(node);
    if (strcmp(ts_node_type(node), "return_statement") == 0 &&
        text_is_one_of(ts_node_type(parent[-1].node), finder->tree->language->functions))
        return false;
    return !strchr("\"';", *start) &&
           (!finder->rules->has_only_values ||
            (text_skip_space(document->text + document->starts[node_first_line(node) - 1]) ==
                 start &&
             document->text[ts_node_end_byte(node)] != ';'));
}

static bool is_fixed(const struct finder *finder, TSNode parent, TSNode node) {
    const char *text = finder->tree->document->text + ts_node_start_byte(node);
    const char *type = ts_node_type(parent);
    if (strcmp(type, "case_statement") == 0 || g_str_has_prefix(type, "preproc_"))
        if (node_field(parent, *type == 'c' ? "value" : "condition").id == node.id)
            return true;
    return text_is_one_of(ts_node_type(node), finder->rules->fixed) ||
           (strcmp(ts_node_type(node), "declaration") == 0 &&
            (g_str_has_prefix(text, "static") || g_str_has_prefix(text, "constexpr")));
}

static bool enter(TSNode node, void *context) {
    struct finder *finder = context;
    const struct probe_rules *rules = finder->rules;
    const struct place_in_tree *parent = VEC_LAST(&finder->path);
    const char *type = ts_node_type(node);
    struct place_in_tree place = {
        node, parent->in_function || text_is_one_of(type, finder->tree->language->functions),
        is_tested(finder, parent, node)};
    bool can_change = finder->path.count < DEEPEST && !is_fixed(finder, parent->node, node);
    if (can_change && parent->in_function && bitset_has(finder->lines, node_first_line(node))) {
        size_t first = finder->changes->count;
        for (enum change_kind kind = CHANGE_TRUE;
             place.is_tested && !only_wraps(node) && kind <= CHANGE_FLIP; kind++)
            add_change(finder, node, kind, first,
                       kind == CHANGE_FLIP
                           ? NULL
                           : g_strdup(kind == CHANGE_TRUE ? rules->yes : rules->no));
        if (text_is_one_of(type, rules->operations))
            add_swaps(finder, node);
        else if (text_is_one_of(type, rules->literals) && ts_node_is_named(node) &&
                 !place.is_tested)
            add_shifts(finder, node);
        else if (text_is_one_of(type, rules->statements) && can_skip(finder, parent, node))
            add_change(finder, node, CHANGE_SKIP, first, g_strdup(""));
    }
    VEC_PUSH(&finder->path, place);
    return can_change;
}

static void leave(TSNode node, void *context) {
    ((struct finder *)context)->path.count--;
}

void sites_find(const Tree *tree, const struct probe_rules *rules, const uint64_t *lines,
                change_vec *changes) {
    struct finder finder = {tree, rules, lines, changes, {0}};
    TSNode root = ts_tree_root_node(tree->syntax);
    VEC_PUSH(&finder.path, (struct place_in_tree){.node = root});
    tree_walk(root, &(struct visitor){enter, leave}, &finder);
    VEC_FREE(&finder.path);
}

// Copies the text up to a place, closing the sites that end on the way.
static void copy_to(GString *out, const Document *document, uint32_t *copied, uint32_t place,
                    index_vec *ends) {
    for (; ends->count > 0 && *VEC_LAST(ends) <= place; *copied = ends->items[--ends->count]) {
        g_string_append_len(out, document->text + *copied, *VEC_LAST(ends) - *copied);
        g_string_append(out, "))");
    }
    g_string_append_len(out, document->text + *copied, place - *copied);
    *copied = place;
}

GString *sites_rewrite(const Document *document, const struct probe_rules *rules,
                       const change_vec *changes, size_t first, size_t end) {
    GString *out = g_string_new(NULL);
    g_auto(index_vec) ends = {0};
    uint32_t copied = 0;
    for (size_t i = first; i < end; i++) {
        const struct change *change = &changes->items[i];
        if (change->is_dropped || change->kind == CHANGE_FALSE || change->kind == CHANGE_FLIP)
            continue;
        copy_to(out, document, &copied, change->start, &ends);
        if (change->kind == CHANGE_SKIP) {
            g_string_append_printf(out, rules->skip, (unsigned)i + 1);
            continue;
        }
        if (change->first == i) {
            g_string_append(out, change->kind == CHANGE_TRUE ? " " : "(");
            VEC_PUSH(&ends, change->end);
        }
        if (change->kind == CHANGE_TRUE) {
            g_string_append_printf(out, rules->test, (unsigned)i + 1);
            continue;
        }
        g_string_append_printf(out, rules->choice, (unsigned)i + 1, change->text);
        if (i + 1 == end || change[1].first != change->first)
            g_string_append_c(out, '(');
    }
    copy_to(out, document, &copied, (uint32_t)document->length, &ends);
    return out;
}
