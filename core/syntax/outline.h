// The functions and tests that a file defines.
#pragma once

#include "base/names.h"
#include "syntax/tree.h"

struct definition {
    char *name; // such as "Parser.parse"; NULL for a test
    uint32_t first_line, last_line;
};

typedef VEC(struct definition) definition_vec;

void definitions_clear(definition_vec *definitions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(definition_vec, definitions_clear)

definition_vec outline_functions(const Tree *tree);

// `suite_words` has the words of the names of the tests that ran. They confirm a definition that
// only looks like a test, such as a function named test_connection.
definition_vec outline_tests(const struct language *language, const Document *document,
                             const struct names *suite_words);

// Quicker, because nothing is parsed.
bool outline_has_tests(const struct language *language, const Document *document,
                       const struct names *suite_words);
bool outline_has_harness(const struct language *language, const Document *document);
