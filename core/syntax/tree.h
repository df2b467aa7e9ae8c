// A parsed document, and a walk over it that needs no stack, however deeply the code nests.
#pragma once

#include "base/document.h"
#include "syntax/language.h"

typedef struct tree {
    const struct language *language;
    const Document *document;
    TSTree *syntax;
} Tree;

// NULL for an unknown language, or a file that takes too long to parse. The document must outlive
// the tree.
Tree *tree_parse(const struct language *language, const Document *document);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

struct visitor {
    bool (*enter)(TSNode node, void *context); // false skips the node's children
    void (*leave)(TSNode node, void *context); // may be NULL
};

void tree_walk(TSNode root, const struct visitor *visitor, void *context);

// Sets `table[symbol]` to `value` for each named node type in the list.
void tree_mark_types(const Tree *tree, const char *types, uint8_t *table, uint8_t value);

// A zeroed table with room for every symbol, ERROR included.
uint8_t *tree_type_table(void);

TSNode node_field(TSNode node, const char *field);
char *node_text(const Tree *tree, TSNode node);
uint32_t node_first_line(TSNode node);
uint32_t node_last_line(TSNode node);

// The identifier that a declarator, a callee or a qualified name comes down to. May be null.
TSNode node_innermost_name(TSNode node);
