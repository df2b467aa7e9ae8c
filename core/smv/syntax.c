// Parses modules and their sections.
#include "smv/syntax.h"

#include "base/text.h"

uint32_t syntax_fail(Syntax *syntax, uint32_t lexeme, const char *format, ...) {
    if (syntax->error)
        return 0;
    va_list values;
    va_start(values, format);
    g_autofree char *message = g_strdup_vprintf(format, values);
    va_end(values);
    size_t ends = 0;
    for (uint32_t i = 0; i < lexeme; i++)
        ends += syntax->lexemes.items[i].kind == LEXEME_END;
    const char *text = syntax->texts->pdata[ends];
    const struct lexeme *place = &syntax->lexemes.items[lexeme];
    unsigned column = 1;
    for (uint32_t at = place->start; at > 0 && text[at - 1] != '\n'; at--)
        column += (text[at - 1] & 0xc0) != 0x80;
    return fail(&syntax->error, "%s:%u:%u: %s", syntax->path, place->line, column, message);
}

bool syntax_descend(Syntax *syntax, uint32_t lexeme) {
    if (syntax->depth == SMV_MAX_DEPTH)
        syntax_fail(syntax, lexeme,
                    "this nests more than %d levels deep. Give parts of it variables of their own.",
                    SMV_MAX_DEPTH);
    syntax->depth += !syntax->error;
    return !syntax->error;
}

const struct lexeme *parser_peek(const Syntax *syntax) {
    return syntax->error ? VEC_LAST(&syntax->lexemes) : &syntax->lexemes.items[syntax->at];
}

bool parser_take(Syntax *syntax, const char *text) {
    bool is_there = lexeme_is(parser_peek(syntax), text);
    syntax->at += is_there;
    return is_there;
}

uint32_t parser_complain(Syntax *syntax, const char *wanted) {
    const struct lexeme *found = parser_peek(syntax);
    if (found->kind == LEXEME_END)
        return syntax_fail(syntax, syntax->at, "expected %s, but the text ends.", wanted);
    if (found->form == FORM_UNSUPPORTED)
        return syntax_fail(syntax, syntax->at,
                           "\"%s\" is not supported. Write the model without it.", found->text);
    if (*found->text == '#')
        return syntax_fail(
            syntax, syntax->at,
            "preprocessor lines are not supported. Run `cpp -P` on the model first.");
    if (g_str_has_prefix(found->text, "/--"))
        return syntax_fail(syntax, syntax->at, "this comment never ends. Close it with \"--/\".");
    return syntax_fail(syntax, syntax->at, "expected %s, not %s\"%.40s\".", wanted,
                       found->kind == LEXEME_KEYWORD ? "the reserved word " : "", found->text);
}

void parser_expect(Syntax *syntax, const char *text) {
    g_autofree char *wanted = parser_take(syntax, text) ? NULL : g_strdup_printf("\"%s\"", text);
    if (wanted)
        parser_complain(syntax, wanted);
}

uint32_t parser_add(Syntax *syntax, enum form form, uint32_t lexeme, uint32_t first,
                    uint32_t second) {
    uint32_t line = MIN(syntax->lexemes.items[lexeme].line, syntax->expressions.items[first].line);
    VEC_PUSH(&syntax->expressions, (struct expression){form, lexeme, line, {first, second}, 0});
    return (uint32_t)syntax->expressions.count - 1;
}

static uint32_t parse_name(Syntax *syntax) {
    return parser_peek(syntax)->kind == LEXEME_NAME
               ? parser_add(syntax, FORM_NAME, syntax->at++, 0, 0)
               : parser_complain(syntax, "a name");
}

// An instance's lexeme is its module's name, and a word's is "word". The one before says the rest.
static uint32_t parse_type(Syntax *syntax) {
    const struct lexeme *first = parser_peek(syntax);
    if (first->form == FORM_UNSUPPORTED)
        return parser_complain(syntax, "a type");
    if (parser_take(syntax, "boolean"))
        return parser_add(syntax, FORM_BOOLEAN_TYPE, syntax->at - 1, 0, 0);
    if (first->form == FORM_WORD_TYPE || parser_take(syntax, "unsigned") ||
        parser_take(syntax, "signed")) {
        uint32_t word = syntax->at;
        if (!parser_take(syntax, "Word"))
            parser_expect(syntax, "word");
        parser_expect(syntax, "[");
        return parser_add(syntax, FORM_WORD_TYPE, word, parse_list(syntax, "]"), 0);
    }
    if (parser_take(syntax, "array")) {
        uint32_t array = syntax->at - 1;
        if (parser_peek(syntax)->form == FORM_WORD_TYPE || lexeme_is(parser_peek(syntax), "of"))
            return syntax_fail(
                syntax, array,
                "arrays without a range are not supported. Write \"array 0..N of\".");
        uint32_t range = parse_expression(syntax, BINDS_RANGE);
        parser_expect(syntax, "of");
        if (!syntax_descend(syntax, array))
            return 0;
        uint32_t element = parse_type(syntax);
        syntax->depth--;
        return parser_add(syntax, FORM_ARRAY_TYPE, array, range, element);
    }
    if (parser_take(syntax, "process") ||
        (first->kind == LEXEME_NAME && (lexeme_is(first + 1, "(") || lexeme_is(first + 1, ";")))) {
        uint32_t name = syntax->at;
        parse_name(syntax);
        return parser_add(syntax, FORM_INSTANCE_TYPE, name,
                          parser_take(syntax, "(") ? parse_list(syntax, ")") : 0, 0);
    }
    return parse_expression(syntax, BINDS_RANGE);
}

static bool section_is_over(const Syntax *syntax) {
    return parser_peek(syntax)->kind == LEXEME_END || form_is_section(parser_peek(syntax)->form);
}

// A declaration, a definition or an assignment.
static struct item parse_entry(Syntax *syntax, enum form section) {
    struct item item = {section, .first = syntax->at};
    bool is_declaration = section != FORM_DEFINE && section != FORM_ASSIGN;
    if (section != FORM_ASSIGN && parser_peek(syntax)->kind != LEXEME_NAME)
        parser_complain(syntax, "a name");
    item.target = parse_expression(syntax, BINDS_JOIN + 1);
    parser_expect(syntax, is_declaration ? ":" : ":=");
    item.value = is_declaration ? parse_type(syntax) : parse_expression(syntax, BINDS_IMPLIES);
    parser_expect(syntax, ";");
    item.end = syntax->at;
    return item;
}

// A section that is one item. Its keyword has been taken.
static struct item parse_statement(Syntax *syntax, enum form section) {
    struct item item = {section, .first = syntax->at - 1};
    if (form_is_spec(section) && parser_take(syntax, "NAME")) {
        parse_expression(syntax, BINDS_JOIN + 1);
        parser_expect(syntax, ":=");
    }
    item.formula = syntax->at;
    if (section == FORM_UNCHECKED) {
        while (!section_is_over(syntax))
            syntax->at++;
    } else if (section == FORM_COMPASSION) {
        parser_expect(syntax, "(");
        item.value = parse_list(syntax, ")");
    } else {
        item.value = section == FORM_CONSTANTS ? parse_list(syntax, ";")
                     : section == FORM_ISA     ? parse_name(syntax)
                                               : parse_expression(syntax, BINDS_IMPLIES);
    }
    item.formula_end = syntax->at;
    if (form_is_spec(section) && parser_take(syntax, "IN"))
        item.target = parse_expression(syntax, BINDS_JOIN + 1);
    parser_take(syntax, ";");
    item.end = syntax->at;
    if (!section_is_over(syntax))
        parser_complain(syntax, "an operator or a new section");
    return item;
}

static void parse_module(Syntax *syntax) {
    parser_expect(syntax, "MODULE");
    struct module module = {.name = syntax->at, .first_item = (uint32_t)syntax->items.count};
    parse_name(syntax);
    module.parameters = parser_take(syntax, "(") ? parse_list(syntax, ")") : 0;
    while (parser_peek(syntax)->kind != LEXEME_END && parser_peek(syntax)->form != FORM_MODULE) {
        enum form section = parser_peek(syntax)->form;
        if (!form_is_section(section)) {
            parser_complain(syntax, "a section, such as VAR or ASSIGN");
            return;
        }
        syntax->at++;
        bool has_entries = section <= FORM_DEFINE || section == FORM_ASSIGN;
        if (!has_entries)
            VEC_PUSH(&syntax->items, parse_statement(syntax, section));
        while (has_entries && !section_is_over(syntax))
            VEC_PUSH(&syntax->items, parse_entry(syntax, section));
    }
    module.end_item = (uint32_t)syntax->items.count;
    VEC_PUSH(&syntax->modules, module);
}

static void begin_text(Syntax *syntax, const char *text) {
    syntax->at = (uint32_t)syntax->lexemes.count;
    g_ptr_array_add(syntax->texts, g_strdup(text));
    smv_lex(text, false, &syntax->spellings, &syntax->lexemes);
}

void syntax_read_model(Syntax *syntax, const char *path, const char *text) {
    *syntax = (Syntax){.path = g_strdup(path), .texts = strings_new()};
    VEC_PUSH(&syntax->expressions, (struct expression){.line = NONE});
    begin_text(syntax, text);
    do
        parse_module(syntax);
    while (parser_peek(syntax)->kind != LEXEME_END);
}

struct item syntax_read_spec(Syntax *syntax, const char *text) {
    begin_text(syntax, text);
    enum form section = parser_peek(syntax)->form;
    if (!form_is_spec(section))
        return (struct item){.value = parser_complain(syntax, "SPEC, LTLSPEC or INVARSPEC")};
    syntax->at++;
    return parse_statement(syntax, section);
}

void syntax_clear(Syntax *syntax) {
    g_free(syntax->path);
    g_ptr_array_unref(syntax->texts);
    names_clear(&syntax->spellings);
    VEC_FREE(&syntax->lexemes);
    VEC_FREE(&syntax->expressions);
    VEC_FREE(&syntax->items);
    VEC_FREE(&syntax->modules);
    g_clear_error(&syntax->error);
}
