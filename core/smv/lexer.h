// Cuts SMV text into lexemes, for the parser, the highlighter and the networks alike.
#pragma once

#include "base/names.h"

// What a piece of syntax is. The lexer's table gives one to each reserved word and sign.
enum form {
    FORM_NONE,

    // Sections
    FORM_MODULE,
    FORM_VAR,
    FORM_IVAR,
    FORM_FROZENVAR,
    FORM_DEFINE,
    FORM_CONSTANTS,
    FORM_ISA,
    FORM_ASSIGN,
    FORM_INIT,
    FORM_TRANS,
    FORM_INVAR,
    FORM_JUSTICE,
    FORM_COMPASSION,
    FORM_CTLSPEC,
    FORM_LTLSPEC,
    FORM_INVARSPEC,
    FORM_UNCHECKED,

    // Expressions
    FORM_NAME,
    FORM_SELF,
    FORM_NUMBER,
    FORM_WORD,
    FORM_TRUTH,
    FORM_MEMBER,
    FORM_INDEX,
    FORM_BITS,
    FORM_LIST,
    FORM_SET,
    FORM_CHOICE,
    FORM_NOT,
    FORM_AND,
    FORM_OR,
    FORM_XOR,
    FORM_XNOR,
    FORM_IMPLIES,
    FORM_EQUAL,
    FORM_UNEQUAL,
    FORM_LESS,
    FORM_GREATER,
    FORM_AT_MOST,
    FORM_AT_LEAST,
    FORM_IN,
    FORM_UNION,
    FORM_RANGE,
    FORM_NEGATIVE,
    FORM_PLUS,
    FORM_MINUS,
    FORM_TIMES,
    FORM_DIVIDE,
    FORM_MOD,
    FORM_LEFT,
    FORM_RIGHT,
    FORM_JOIN,

    // Functions
    FORM_NEXT,
    FORM_FIRST,
    FORM_ABS,
    FORM_MIN,
    FORM_MAX,
    FORM_COUNT,
    FORM_TOINT,
    FORM_BOOL,
    FORM_WORD1,
    FORM_SIGNED,
    FORM_UNSIGNED,
    FORM_EXTEND,
    FORM_RESIZE,
    FORM_SIZEOF,
    FORM_UWCONST,
    FORM_SWCONST,

    // Temporal operators. A word that starts with A or E adds that quantifier.
    FORM_X,
    FORM_F,
    FORM_G,
    FORM_U,
    FORM_V,
    FORM_Y,
    FORM_Z,
    FORM_O,
    FORM_H,
    FORM_S,
    FORM_T,

    // Types
    FORM_BOOLEAN_TYPE,
    FORM_WORD_TYPE,
    FORM_ARRAY_TYPE,
    FORM_INSTANCE_TYPE,

    FORM_UNSUPPORTED,
};

// How tightly an operator between two operands binds.
enum binding_power {
    BINDS_NOT,
    BINDS_IMPLIES,
    BINDS_IFF,
    BINDS_CHOICE,
    BINDS_OR,
    BINDS_AND,
    BINDS_UNTIL,
    BINDS_RELATION,
    BINDS_IN,
    BINDS_UNION,
    BINDS_RANGE,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_JOIN,
};

enum lexeme_kind {
    LEXEME_END,
    LEXEME_NAME,
    LEXEME_KEYWORD,
    LEXEME_SIGN,
    LEXEME_NUMBER,
    LEXEME_WORD, // such as 0ud4_3
    LEXEME_COMMENT,
    LEXEME_STRAY,
};

struct lexeme {
    const char *text; // belongs to the spellings; empty for a comment
    uint32_t spelling;
    uint32_t start, length, line;
    uint8_t kind, form, power;
};

typedef VEC(struct lexeme) lexeme_vec;

// Appends the lexemes of the text, and then one of LEXEME_END.
void smv_lex(const char *text, bool with_comments, Names *spellings, lexeme_vec *lexemes);

static inline bool lexeme_is(const struct lexeme *lexeme, const char *text) {
    return *lexeme->text == *text && strcmp(lexeme->text, text) == 0;
}

static inline bool form_is_section(enum form form) {
    return form >= FORM_MODULE && form <= FORM_UNCHECKED;
}

static inline bool form_is_spec(enum form form) {
    return form >= FORM_CTLSPEC && form <= FORM_INVARSPEC;
}

// The lexemes from `first` up to `end`, with one space wherever the text had a gap.
void lexemes_append_text(GString *text, const struct lexeme *first, const struct lexeme *end);
