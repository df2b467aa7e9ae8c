#include "smv/highlighting.h"

#include "smv/lexer.h"
#include "syntax/highlight.h"

static enum token token_of(const struct lexeme *lexeme, const struct lexeme *before) {
    if (lexeme->kind == LEXEME_COMMENT)
        return TOKEN_COMMENT;
    if (lexeme->kind == LEXEME_NUMBER || lexeme->kind == LEXEME_WORD || lexeme->form == FORM_TRUTH)
        return TOKEN_CONSTANT;
    if (lexeme->kind != LEXEME_KEYWORD)
        return before->form == FORM_MODULE ? TOKEN_FUNCTION : TOKEN_PLAIN;
    return form_is_section(lexeme->form)       ? TOKEN_DIRECTIVE
           : lexeme->form >= FORM_BOOLEAN_TYPE ? TOKEN_TYPE
                                               : TOKEN_KEYWORD;
}

uint8_t *smv_highlight(const Document *document) {
    uint8_t *tokens = g_new0(uint8_t, document->length + 1);
    g_auto(Names) spellings = {0};
    lexeme_vec lexemes = {0};
    smv_lex(document->text, true, &spellings, &lexemes);
    VEC_EACH(lexeme, &lexemes)
        memset(tokens + lexeme->start, token_of(lexeme, lexeme - (lexeme > lexemes.items)),
               lexeme->length);
    VEC_FREE(&lexemes);
    return tokens;
}
