// An SMV model as it is written: modules, their items, and expression trees.
#pragma once

#include "base/error.h"
#include "smv/lexer.h"

enum {
    SMV_MAX_SIZE = 32 << 20,
    SMV_MAX_DEPTH = 100 * 1000, // of expressions, through definitions
};

// Lexemes and expressions are named by their positions. Expression 0 stands for none.
struct expression {
    enum form form;
    uint32_t lexeme;   // its operator, name or constant
    uint32_t line;     // on which it starts
    uint32_t parts[4]; // operands, and then a temporal operator's bounds; or the first of a list
    uint32_t sibling;  // the next in a list
};

// One declaration, assignment, constraint or specification.
struct item {
    enum form section;
    uint32_t first, end; // lexemes; a constraint's or specification's start with its keyword
    uint32_t formula, formula_end; // likewise, of a specification's formula
    uint32_t target, value;        // the target of a specification is the instance after IN
};

struct module {
    uint32_t name; // a lexeme
    uint32_t parameters;
    uint32_t first_item, end_item;
};

typedef struct syntax {
    char *path;
    GPtrArray *texts; // the model's, and then those of further specifications
    Names spellings;
    lexeme_vec lexemes;
    VEC(struct expression) expressions;
    VEC(struct item) items;
    VEC(struct module) modules;

    uint32_t at, depth;
    bool ends_at_until; // inside A [ ... ]
    GError *error;      // the first; parsing then sees only the end of the text
} Syntax;

// These recurse, and need a deep stack.
void syntax_read_model(Syntax *syntax, const char *path, const char *text);
struct item syntax_read_spec(Syntax *syntax, const char *text);

void syntax_clear(Syntax *syntax);

// Sets the error, as "path:line:column: message". Returns 0.
uint32_t syntax_fail(Syntax *syntax, uint32_t lexeme, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Goes one level deeper, unless that is too deep or there is an error. The caller lowers `depth`.
bool syntax_descend(Syntax *syntax, uint32_t lexeme);

static inline const char *syntax_text(const Syntax *syntax, uint32_t lexeme) {
    return syntax->lexemes.items[lexeme].text;
}

// For the parser's files

const struct lexeme *parser_peek(const Syntax *syntax);
bool parser_take(Syntax *syntax, const char *text);
void parser_expect(Syntax *syntax, const char *text);
uint32_t parser_complain(Syntax *syntax, const char *wanted);
uint32_t parser_add(Syntax *syntax, enum form form, uint32_t lexeme, uint32_t first,
                    uint32_t second);

uint32_t parse_expression(Syntax *syntax, enum binding_power least);

// Expressions with commas between them, and the closing bracket. Returns the first.
uint32_t parse_list(Syntax *syntax, const char *closing);
