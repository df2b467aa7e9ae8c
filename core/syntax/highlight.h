#pragma once

#include "syntax/tree.h"

enum token {
    TOKEN_PLAIN,
    TOKEN_KEYWORD,
    TOKEN_TYPE,
    TOKEN_STRING,
    TOKEN_CONSTANT,
    TOKEN_COMMENT,
    TOKEN_FUNCTION,
    TOKEN_DIRECTIVE,
    TOKEN_COUNT,
};

// An `enum token` for each byte of the document.
uint8_t *tree_highlight(const Tree *tree);
