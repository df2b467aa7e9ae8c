// Parses expressions, by the binding powers in the lexer's table.
#include "smv/syntax.h"

static struct expression *at_number(Syntax *syntax, uint32_t number) {
    return &syntax->expressions.items[number];
}

static uint32_t parse_enclosed(Syntax *syntax) {
    bool ended_at_until = syntax->ends_at_until;
    syntax->ends_at_until = false;
    uint32_t inner = parse_expression(syntax, BINDS_IMPLIES);
    syntax->ends_at_until = ended_at_until;
    return inner;
}

uint32_t parse_list(Syntax *syntax, const char *closing) {
    uint32_t first = 0;
    if (parser_take(syntax, closing))
        return first;
    uint32_t last = first = parse_enclosed(syntax);
    while (parser_take(syntax, ",")) {
        uint32_t next = parse_enclosed(syntax);
        last = at_number(syntax, last)->sibling = next;
    }
    parser_expect(syntax, closing);
    return first;
}

// Each arm is a choice whose third part is the next arm.
static uint32_t parse_case(Syntax *syntax) {
    uint32_t first = 0;
    uint32_t last = 0;
    do {
        if (form_is_section(parser_peek(syntax)->form))
            return parser_complain(syntax, "\"esac\"");
        uint32_t start = syntax->at;
        uint32_t guard = parse_enclosed(syntax);
        parser_expect(syntax, ":");
        uint32_t arm = parser_add(syntax, FORM_CHOICE, start, guard, parse_enclosed(syntax));
        parser_expect(syntax, ";");
        *(last ? &at_number(syntax, last)->parts[2] : &first) = arm;
        last = arm;
    } while (!syntax->error && !parser_take(syntax, "esac"));
    return first;
}

// CTL writes them as "2..5", and LTL as "[2, 5]".
static void parse_bounds(Syntax *syntax, uint32_t number) {
    const char *word = syntax_text(syntax, at_number(syntax, number)->lexeme);
    bool is_ctl = strchr(word, 'B') != NULL;
    if (!is_ctl && !parser_take(syntax, "["))
        return;
    for (int part = 2; part < 4; part++) {
        uint32_t bound = parser_peek(syntax)->kind == LEXEME_NUMBER
                             ? parser_add(syntax, FORM_NUMBER, syntax->at++, 0, 0)
                             : parser_complain(syntax, "a number as the bound");
        at_number(syntax, number)->parts[part] = bound;
        if (part == 2 || !is_ctl)
            parser_expect(syntax, is_ctl ? ".." : part == 2 ? "," : "]");
    }
}

static uint32_t parse_temporal(Syntax *syntax, enum form form, uint32_t word) {
    uint32_t number = parser_add(syntax, form, word, 0, 0);
    if (form != FORM_U) {
        parse_bounds(syntax, number);
        uint32_t operand = parse_expression(syntax, BINDS_RELATION);
        at_number(syntax, number)->parts[0] = operand;
        return number;
    }
    bool ended_at_until = syntax->ends_at_until;
    syntax->ends_at_until = true;
    parser_expect(syntax, "[");
    uint32_t left = parse_expression(syntax, BINDS_IMPLIES);
    if (parser_take(syntax, "BU")) {
        at_number(syntax, number)->lexeme = syntax->at - 1;
        parse_bounds(syntax, number);
    } else {
        parser_expect(syntax, "U");
    }
    uint32_t right = parse_expression(syntax, BINDS_IMPLIES);
    parser_expect(syntax, "]");
    syntax->ends_at_until = ended_at_until;
    at_number(syntax, number)->lexeme = word;
    at_number(syntax, number)->parts[0] = left;
    at_number(syntax, number)->parts[1] = right;
    return number;
}

// NuSMV prints a signed word whose top bit is set as a negative constant.
static bool is_printed_negative(const Syntax *syntax, const struct lexeme *lexeme) {
    return syntax->texts->len > 1 && lexeme->form == FORM_MINUS &&
           g_str_has_prefix(lexeme[1].text, "0sd");
}

static uint32_t parse_primary(Syntax *syntax) {
    const struct lexeme *lexeme = parser_peek(syntax);
    uint32_t at = syntax->at;
    enum form form = lexeme->kind == LEXEME_NAME     ? FORM_NAME
                     : lexeme->kind == LEXEME_NUMBER ? FORM_NUMBER
                     : lexeme->kind == LEXEME_WORD   ? FORM_WORD
                                                     : lexeme->form;
    if (form >= FORM_NAME && form <= FORM_TRUTH)
        return parser_add(syntax, form, syntax->at++, 0, 0);
    if (parser_take(syntax, "(")) {
        uint32_t inner = parse_enclosed(syntax);
        parser_expect(syntax, ")");
        return inner;
    }
    if (parser_take(syntax, "case"))
        return parse_case(syntax);
    if (parser_take(syntax, "{"))
        return parser_add(syntax, FORM_SET, at, parse_list(syntax, "}"), 0);
    if (parser_take(syntax, "["))
        return parser_add(syntax, FORM_LIST, at, parse_list(syntax, "]"), 0);
    bool is_prefix = form == FORM_NOT || form == FORM_MINUS || form == FORM_PLUS;
    bool is_temporal = form >= FORM_X && form <= FORM_T && lexeme->power == BINDS_NOT;
    if (!is_prefix && !is_temporal && (form < FORM_NEXT || form > FORM_SWCONST))
        return parser_complain(syntax, "an expression");
    syntax->at++;
    if (is_temporal)
        return parse_temporal(syntax, form, at);
    if (!is_prefix) {
        parser_expect(syntax, "(");
        return parser_add(syntax, form, at, parse_list(syntax, ")"), 0);
    }
    uint32_t operand = is_printed_negative(syntax, lexeme)
                           ? parse_primary(syntax)
                           : parse_expression(syntax, BINDS_JOIN + 1);
    return form == FORM_PLUS
               ? operand
               : parser_add(syntax, form == FORM_NOT ? form : FORM_NEGATIVE, at, operand, 0);
}

static uint32_t parse_selections(Syntax *syntax, uint32_t whole) {
    for (;;) {
        uint32_t at = syntax->at;
        if (parser_take(syntax, ".")) {
            enum lexeme_kind kind = parser_peek(syntax)->kind;
            if (at_number(syntax, whole)->form == FORM_NUMBER)
                return syntax_fail(syntax, at - 1,
                                   "real numbers are not supported. Scale them to whole numbers.");
            whole = kind == LEXEME_NAME || kind == LEXEME_NUMBER
                        ? parser_add(syntax, FORM_MEMBER, syntax->at++, whole, 0)
                        : parser_complain(syntax, "a name");
        } else if (parser_take(syntax, "[")) {
            uint32_t index = parse_enclosed(syntax);
            uint32_t low = parser_take(syntax, ":") ? parse_enclosed(syntax) : 0;
            parser_expect(syntax, "]");
            whole = parser_add(syntax, low ? FORM_BITS : FORM_INDEX, at, whole, index);
            at_number(syntax, whole)->parts[2] = low;
        } else {
            return whole;
        }
    }
}

static uint32_t parse_infix(Syntax *syntax, uint32_t left) {
    const struct lexeme *sign = parser_peek(syntax);
    uint32_t number = parser_add(syntax, sign->form, syntax->at++, left, 0);
    int part = 1;
    if (sign->form == FORM_CHOICE) {
        uint32_t chosen = parse_enclosed(syntax);
        at_number(syntax, number)->parts[part++] = chosen;
        parser_expect(syntax, ":");
    }
    bool groups_right = sign->form == FORM_CHOICE || sign->form == FORM_IMPLIES;
    uint32_t right = parse_expression(syntax, sign->power + !groups_right);
    at_number(syntax, number)->parts[part] = right;
    return number;
}

uint32_t parse_expression(Syntax *syntax, enum binding_power least) {
    if (!syntax_descend(syntax, syntax->at))
        return 0;
    uint32_t left = parse_selections(syntax, parse_primary(syntax));
    while (parser_peek(syntax)->power >= least &&
           !(syntax->ends_at_until && parser_peek(syntax)->form == FORM_U))
        left = parse_infix(syntax, left);
    syntax->depth--;
    return syntax->error ? 0 : left;
}
