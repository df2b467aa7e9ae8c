#include "syntax/tree.h"

#include <string.h>

enum {
    MAX_PARSE_SECONDS = 5,
    MAX_NAME_DEPTH = 32
};

Tree *tree_parse(const struct language *language, const Document *document) {
    if (!language || !document)
        return NULL;
    TSParser *parser = ts_parser_new();
    ts_parser_set_timeout_micros(parser, (uint64_t)MAX_PARSE_SECONDS * G_USEC_PER_SEC);
    TSTree *syntax =
        ts_parser_set_language(parser, language->grammar())
            ? ts_parser_parse_string(parser, NULL, document->text, (uint32_t)document->length)
            : NULL;
    ts_parser_delete(parser);
    if (!syntax)
        return NULL;
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){.language = language, .document = document, .syntax = syntax};
    return tree;
}

void tree_free(Tree *tree) {
    if (tree)
        ts_tree_delete(tree->syntax);
    g_free(tree);
}

void tree_walk(TSNode root, const struct visitor *visitor, void *context) {
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    for (bool more = true; more;) {
        if (visitor->enter(ts_tree_cursor_current_node(&cursor), context) &&
            ts_tree_cursor_goto_first_child(&cursor))
            continue;
        do {
            if (visitor->leave)
                visitor->leave(ts_tree_cursor_current_node(&cursor), context);
        } while (!ts_tree_cursor_goto_next_sibling(&cursor) &&
                 (more = ts_tree_cursor_goto_parent(&cursor)));
    }
    ts_tree_cursor_delete(&cursor);
}

uint8_t *tree_type_table(void) {
    return g_new0(uint8_t, UINT16_MAX + 1);
}

void tree_mark_types(const Tree *tree, const char *types, uint8_t *table, uint8_t value) {
    for (const char *type = types; type && *type; type += strspn(type, " ")) {
        uint32_t length = (uint32_t)strcspn(type, " ");
        g_autofree char *name = g_strndup(type, length);
        TSSymbol symbol =
            ts_language_symbol_for_name(tree->language->grammar(), name, length, true);
        if (symbol != 0)
            table[symbol] = value;
        type += length;
    }
}

TSNode node_field(TSNode node, const char *field) {
    return ts_node_is_null(node)
               ? node
               : ts_node_child_by_field_name(node, field, (uint32_t)strlen(field));
}

char *node_text(const Tree *tree, TSNode node) {
    return g_strndup(tree->document->text + ts_node_start_byte(node),
                     ts_node_end_byte(node) - ts_node_start_byte(node));
}

uint32_t node_first_line(TSNode node) {
    return ts_node_start_point(node).row + 1;
}

uint32_t node_last_line(TSNode node) {
    TSPoint end = ts_node_end_point(node);
    return MAX(end.row + (end.column > 0), node_first_line(node));
}

TSNode node_innermost_name(TSNode node) {
    static const char *const fields[] = {"declarator", "name",      "function",
                                         "field",      "attribute", "property"};
    for (int depth = 0;
         depth < MAX_NAME_DEPTH && !ts_node_is_null(node) && ts_node_child_count(node) > 0;
         depth++) {
        TSNode inner = {0};
        for (size_t i = 0; i < G_N_ELEMENTS(fields) && ts_node_is_null(inner); i++)
            inner = node_field(node, fields[i]);
        const char *type = ts_node_type(node);
        if (ts_node_is_null(inner) && g_str_has_suffix(type, "_declarator"))
            inner = ts_node_named_child(node, 0);
        if (ts_node_is_null(inner))
            return g_str_has_suffix(type, "_name") ? node : inner;
        node = inner;
    }
    return node;
}
