#include "smv/lexer.h"

#include "base/text.h"

static const struct reserved {
    const char *words;
    enum form form;
    enum binding_power power;
} RESERVED[] = {
#define PLAIN(words, form) \
    { words, form, BINDS_NOT }
    PLAIN("MODULE", FORM_MODULE),
    PLAIN("VAR", FORM_VAR),
    PLAIN("IVAR", FORM_IVAR),
    PLAIN("FROZENVAR", FORM_FROZENVAR),
    PLAIN("DEFINE MDEFINE", FORM_DEFINE),
    PLAIN("CONSTANTS", FORM_CONSTANTS),
    PLAIN("ISA", FORM_ISA),
    PLAIN("ASSIGN", FORM_ASSIGN),
    PLAIN("INIT", FORM_INIT),
    PLAIN("TRANS", FORM_TRANS),
    PLAIN("INVAR", FORM_INVAR),
    PLAIN("FAIRNESS JUSTICE", FORM_JUSTICE),
    PLAIN("COMPASSION", FORM_COMPASSION),
    PLAIN("SPEC CTLSPEC", FORM_CTLSPEC),
    PLAIN("LTLSPEC", FORM_LTLSPEC),
    PLAIN("INVARSPEC", FORM_INVARSPEC),
    PLAIN("PSLSPEC COMPUTE", FORM_UNCHECKED),
    PLAIN("self", FORM_SELF),
    PLAIN("TRUE FALSE", FORM_TRUTH),
    PLAIN("!", FORM_NOT),
    {"->", FORM_IMPLIES, BINDS_IMPLIES},
    {"<->", FORM_XNOR, BINDS_IFF},
    {"?", FORM_CHOICE, BINDS_CHOICE},
    {"|", FORM_OR, BINDS_OR},
    {"xor", FORM_XOR, BINDS_OR},
    {"xnor", FORM_XNOR, BINDS_OR},
    {"&", FORM_AND, BINDS_AND},
    {"U BU", FORM_U, BINDS_UNTIL},
    {"V", FORM_V, BINDS_UNTIL},
    {"S", FORM_S, BINDS_UNTIL},
    {"T", FORM_T, BINDS_UNTIL},
    {"=", FORM_EQUAL, BINDS_RELATION},
    {"!=", FORM_UNEQUAL, BINDS_RELATION},
    {"<", FORM_LESS, BINDS_RELATION},
    {">", FORM_GREATER, BINDS_RELATION},
    {"<=", FORM_AT_MOST, BINDS_RELATION},
    {">=", FORM_AT_LEAST, BINDS_RELATION},
    {"in", FORM_IN, BINDS_IN},
    {"union", FORM_UNION, BINDS_UNION},
    {"..", FORM_RANGE, BINDS_RANGE},
    {"<<", FORM_LEFT, BINDS_SHIFT},
    {">>", FORM_RIGHT, BINDS_SHIFT},
    {"+", FORM_PLUS, BINDS_SUM},
    {"-", FORM_MINUS, BINDS_SUM},
    {"*", FORM_TIMES, BINDS_PRODUCT},
    {"/", FORM_DIVIDE, BINDS_PRODUCT},
    {"mod", FORM_MOD, BINDS_PRODUCT},
    {"::", FORM_JOIN, BINDS_JOIN},
    PLAIN("next", FORM_NEXT),
    PLAIN("init", FORM_FIRST),
    PLAIN("abs", FORM_ABS),
    PLAIN("min", FORM_MIN),
    PLAIN("max", FORM_MAX),
    PLAIN("count", FORM_COUNT),
    PLAIN("toint", FORM_TOINT),
    PLAIN("bool", FORM_BOOL),
    PLAIN("word1", FORM_WORD1),
    PLAIN("signed", FORM_SIGNED),
    PLAIN("unsigned", FORM_UNSIGNED),
    PLAIN("extend", FORM_EXTEND),
    PLAIN("resize", FORM_RESIZE),
    PLAIN("sizeof", FORM_SIZEOF),
    PLAIN("uwconst", FORM_UWCONST),
    PLAIN("swconst", FORM_SWCONST),
    PLAIN("X AX EX", FORM_X),
    PLAIN("F AF EF ABF EBF", FORM_F),
    PLAIN("G AG EG ABG EBG", FORM_G),
    PLAIN("A E", FORM_U),
    PLAIN("Y", FORM_Y),
    PLAIN("Z", FORM_Z),
    PLAIN("O", FORM_O),
    PLAIN("H", FORM_H),
    PLAIN("boolean", FORM_BOOLEAN_TYPE),
    PLAIN("word Word", FORM_WORD_TYPE),
    PLAIN("array", FORM_ARRAY_TYPE),
    PLAIN("case esac of process NAME IN ( ) [ ] { } , ; : := .", FORM_NONE),
    PLAIN("FUN READ WRITE CONSTARRAY typeof integer real <<< >>>", FORM_UNSUPPORTED),
#undef PLAIN
};

static void *index_reserved(void *unused) {
    GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < G_N_ELEMENTS(RESERVED); i++) {
        g_autofree char **words = g_strsplit(RESERVED[i].words, " ", -1);
        for (char **word = words; *word; word++)
            g_hash_table_insert(table, *word, (void *)&RESERVED[i]);
    }
    return table;
}

static const char *skip_name(const char *at) {
    while (g_ascii_isalnum(*at) || (*at && strchr("_$#-\\", *at)))
        at++;
    return at;
}

// Moves past one lexeme.
static enum lexeme_kind scan(const char **text) {
    static const char *const long_signs[] = {
        "<->", "<<<", ">>>", "->", ":=", "::", "..", "!=", "<=", ">=", "<<", ">>"};
    const char *at = *text;
    if (g_ascii_isalpha(*at) || *at == '_') {
        *text = skip_name(at);
        return LEXEME_NAME;
    }
    if (g_ascii_isdigit(*at)) {
        bool is_word = *at == '0' && at[1] && strchr("usbodhBODH", at[1]);
        *text += strspn(at, is_word ? G_CSET_DIGITS G_CSET_a_2_z G_CSET_A_2_Z "_" : G_CSET_DIGITS);
        return is_word ? LEXEME_WORD : LEXEME_NUMBER;
    }
    if (at[0] == '-' && at[1] == '-') {
        *text = strchrnul(at, '\n');
        return LEXEME_COMMENT;
    }
    if (text_after(at, "/--")) {
        const char *end = strstr(at + 3, "--/");
        *text = end ? end + 3 : at + strlen(at);
        return end ? LEXEME_COMMENT : LEXEME_STRAY;
    }
    size_t quoted = *at == '"' ? strcspn(at + 1, "\"\n") + 1 : 0;
    if (quoted && at[quoted] == '"') {
        *text += quoted + 1;
        return LEXEME_NAME;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(long_signs); i++)
        if ((*text = text_after(at, long_signs[i])))
            return LEXEME_SIGN;
    *text = at;
    text_next(text, at + strnlen(at, 4));
    return LEXEME_STRAY;
}

void smv_lex(const char *text, bool with_comments, Names *spellings, lexeme_vec *lexemes) {
    static GOnce once = G_ONCE_INIT;
    GHashTable *table = g_once(&once, index_reserved, NULL);
    g_autoptr(GString) spelling = g_string_new(NULL);
    uint32_t line = 1;
    const char *counted = text;
    for (const char *at = text;;) {
        const char *last_end = at;
        // Text pasted from the web has no-break spaces.
        while (g_ascii_isspace(*at) || (at[0] == '\xc2' && at[1] == '\xa0'))
            at += *at == '\xc2' ? 2 : 1;
        for (; counted < (*at ? at : last_end); counted++)
            line += *counted == '\n';
        const char *start = *at ? at : last_end;
        struct lexeme lexeme = {
            .kind = *at ? scan(&at) : LEXEME_END, .start = (uint32_t)(start - text), .line = line};
        lexeme.length = lexeme.kind == LEXEME_END ? 0 : (uint32_t)(at - start);
        if (lexeme.kind == LEXEME_COMMENT && !with_comments)
            continue;
        g_string_append_len(g_string_truncate(spelling, 0), start,
                            lexeme.kind == LEXEME_COMMENT ? 0 : lexeme.length);
        lexeme.spelling = names_add(spellings, spelling->str);
        lexeme.text = spellings->strings.items[lexeme.spelling];
        const struct reserved *reserved = g_hash_table_lookup(table, lexeme.text);
        if (reserved) {
            lexeme.kind = lexeme.kind == LEXEME_NAME ? LEXEME_KEYWORD : LEXEME_SIGN;
            lexeme.form = reserved->form;
            lexeme.power = reserved->power;
        }
        // Only nuXmv reserves these two, and only as types.
        if (lexeme.form == FORM_UNSUPPORTED && text_is_one_of(lexeme.text, "integer real"))
            lexeme.kind = LEXEME_NAME;
        VEC_PUSH(lexemes, lexeme);
        if (lexeme.kind == LEXEME_END)
            return;
    }
}

void lexemes_append_text(GString *text, const struct lexeme *first, const struct lexeme *end) {
    for (const struct lexeme *at = first; at < end; at++) {
        if (at > first && at[-1].start + at[-1].length < at->start)
            g_string_append_c(text, ' ');
        g_string_append(text, at->text);
    }
}
