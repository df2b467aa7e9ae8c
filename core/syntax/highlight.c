// Colours by node type. The grammars' own highlight queries are not used: compiling one takes
// longer than parsing a large file.
#include "syntax/highlight.h"

#include <string.h>

enum {
    NAMES_A_FUNCTION = TOKEN_COUNT
};

struct painter {
    const char *text;
    const uint8_t *kinds; // by symbol
    uint8_t *tokens;
};

static void paint(const struct painter *painter, TSNode node, uint8_t token) {
    if (!ts_node_is_null(node))
        memset(painter->tokens + ts_node_start_byte(node), token,
               ts_node_end_byte(node) - ts_node_start_byte(node));
}

static bool paint_node(TSNode node, void *context) {
    const struct painter *painter = context;
    if (!ts_node_is_named(node)) {
        const char *word = painter->text + ts_node_start_byte(node);
        if (g_ascii_isalpha(*word) || *word == '#')
            paint(painter, node, *word == '#' ? TOKEN_DIRECTIVE : TOKEN_KEYWORD);
        return false;
    }
    uint8_t kind = painter->kinds[ts_node_symbol(node)];
    if (kind == TOKEN_PLAIN)
        return true;
    if (kind == NAMES_A_FUNCTION) {
        paint(painter, node_innermost_name(node), TOKEN_FUNCTION);
        return true;
    }
    paint(painter, node, kind);
    return false;
}

uint8_t *tree_highlight(const Tree *tree) {
    const struct language *language = tree->language;
    g_autofree uint8_t *kinds = tree_type_table();
    tree_mark_types(tree, "comment line_comment block_comment", kinds, TOKEN_COMMENT);
    tree_mark_types(tree, language->types, kinds, TOKEN_TYPE);
    tree_mark_types(tree, language->strings, kinds, TOKEN_STRING);
    tree_mark_types(tree, language->constants, kinds, TOKEN_CONSTANT);
    tree_mark_types(tree, language->directives, kinds, TOKEN_DIRECTIVE);
    tree_mark_types(tree, language->calls, kinds, NAMES_A_FUNCTION);
    tree_mark_types(tree, language->functions, kinds, NAMES_A_FUNCTION);
    struct painter painter = {.text = tree->document->text,
                              .kinds = kinds,
                              .tokens = g_new0(uint8_t, tree->document->length + 1)};
    tree_walk(ts_tree_root_node(tree->syntax), &(struct visitor){.enter = paint_node}, &painter);
    return painter.tokens;
}
