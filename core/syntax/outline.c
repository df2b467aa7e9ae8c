#include "syntax/outline.h"

#include "base/text.h"

#include <pthread.h>

enum {
    MAX_NAME = 200
};
enum kind {
    KIND_OTHER,
    KIND_FUNCTION,
    KIND_SCOPE,
    KIND_BINDING,
    KIND_BODY
};

struct function_finder {
    const Tree *tree;
    const uint8_t *kinds;
    GString *name;     // of what encloses the walk
    index_vec lengths; // of `name`, before each of those was entered
    TSNode binding;    // the last assignment or declaration, which may name a function expression
    definition_vec found;
};

void definitions_clear(definition_vec *definitions) {
    VEC_EACH(definition, definitions)
        g_free(definition->name);
    VEC_FREE(definitions);
}

// In `const f = () => {}` and `a.f = function () {}` the name is on the left.
static TSNode bound_name(TSNode binding, TSNode value) {
    if (ts_node_is_null(binding) || ts_node_end_byte(binding) != ts_node_end_byte(value) ||
        !ts_node_eq(ts_node_named_child(binding, ts_node_named_child_count(binding) - 1), value))
        return (TSNode){0};
    return node_innermost_name(ts_node_named_child(binding, 0));
}

static TSNode name_of(const struct function_finder *finder, TSNode node, enum kind kind) {
    TSNode name = node_innermost_name(node);
    if (ts_node_is_null(name))
        name = kind == KIND_SCOPE ? node_field(node, "type") : bound_name(finder->binding, node);
    return name;
}

static bool enter_definition(TSNode node, void *context) {
    struct function_finder *finder = context;
    enum kind kind = finder->kinds[ts_node_symbol(node)];
    if (kind == KIND_BINDING)
        finder->binding = node;
    if (kind != KIND_FUNCTION && kind != KIND_SCOPE)
        return true;
    VEC_PUSH(&finder->lengths, (uint32_t)finder->name->len);
    TSNode name = name_of(finder, node, kind);
    if (ts_node_is_null(name) || finder->name->len > MAX_NAME)
        return true;
    g_autofree char *text = node_text(finder->tree, name);
    g_string_append_printf(finder->name, "%s%.*s", finder->name->len ? "." : "", MAX_NAME, text);
    if (kind == KIND_FUNCTION)
        VEC_PUSH(&finder->found, (struct definition){.name = g_strdup(finder->name->str),
                                                     .first_line = node_first_line(node),
                                                     .last_line = node_last_line(node)});
    return true;
}

static void leave_definition(TSNode node, void *context) {
    struct function_finder *finder = context;
    enum kind kind = finder->kinds[ts_node_symbol(node)];
    if (kind == KIND_FUNCTION || kind == KIND_SCOPE)
        g_string_truncate(finder->name, finder->lengths.items[--finder->lengths.count]);
}

definition_vec outline_functions(const Tree *tree) {
    g_autofree uint8_t *kinds = tree_type_table();
    tree_mark_types(tree, tree->language->functions, kinds, KIND_FUNCTION);
    tree_mark_types(tree, tree->language->scopes, kinds, KIND_SCOPE);
    tree_mark_types(tree, "variable_declarator assignment_expression pair", kinds, KIND_BINDING);
    g_autoptr(GString) name = g_string_new(NULL);
    struct function_finder finder = {.tree = tree, .kinds = kinds, .name = name};
    tree_walk(ts_tree_root_node(tree->syntax),
              &(struct visitor){.enter = enter_definition, .leave = leave_definition}, &finder);
    VEC_FREE(&finder.lengths);
    return finder.found;
}

// Compiles each of the language table's patterns once.
static const GRegex *compiled(const char *pattern) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static GHashTable *cache;
    pthread_mutex_lock(&lock);
    if (!cache)
        cache = g_hash_table_new(NULL, NULL);
    GRegex *regex = g_hash_table_lookup(cache, pattern);
    if (!regex) {
        regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
        g_hash_table_insert(cache, (void *)pattern, regex);
    }
    pthread_mutex_unlock(&lock);
    return regex;
}

struct test_finder {
    const Document *document;
    const uint8_t *kinds;
    index_vec starts; // offsets where tests are defined
    size_t next;
    definition_vec found;
};

// A test reaches from where it is defined to the end of the next body.
static bool enter_body(TSNode node, void *context) {
    struct test_finder *finder = context;
    if (finder->next == finder->starts.count ||
        ts_node_end_byte(node) <= finder->starts.items[finder->next])
        return false;
    uint32_t start = finder->starts.items[finder->next];
    if (finder->kinds[ts_node_symbol(node)] != KIND_BODY || ts_node_start_byte(node) <= start)
        return true;
    VEC_PUSH(&finder->found,
             (struct definition){.first_line = document_line_at(finder->document, start),
                                 .last_line = node_last_line(node)});
    while (finder->next < finder->starts.count &&
           finder->starts.items[finder->next] < ts_node_end_byte(node))
        finder->next++;
    return false;
}

static index_vec find_test_starts(const char *pattern, const Document *document,
                                  const struct names *suite_words) {
    index_vec starts = {0};
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(compiled(pattern), document->text, (gssize)document->length, 0, 0, &match,
                       NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        if (!name || !*name || names_find(suite_words, name) != NONE)
            VEC_PUSH(&starts, (uint32_t)start + (uint32_t)strspn(document->text + start, " \t"));
    }
    return starts;
}

definition_vec outline_tests(const struct language *language, const Document *document,
                             const struct names *suite_words) {
    g_auto(index_vec) starts = find_test_starts(language->test_pattern, document, suite_words);
    g_autoptr(Tree) tree = starts.count > 0 ? tree_parse(language, document) : NULL;
    if (!tree)
        return (definition_vec){0};
    g_autofree uint8_t *kinds = tree_type_table();
    tree_mark_types(tree, language->bodies, kinds, KIND_BODY);
    struct test_finder finder = {.document = document, .kinds = kinds, .starts = starts};
    tree_walk(ts_tree_root_node(tree->syntax), &(struct visitor){.enter = enter_body}, &finder);
    return finder.found;
}

bool outline_has_tests(const struct language *language, const Document *document,
                       const struct names *suite_words) {
    g_auto(index_vec) starts = find_test_starts(language->test_pattern, document, suite_words);
    return starts.count > 0;
}

bool outline_has_harness(const struct language *language, const Document *document) {
    return language->harness_pattern &&
           g_regex_match_full(compiled(language->harness_pattern), document->text,
                              (gssize)document->length, 0, 0, NULL, NULL);
}
