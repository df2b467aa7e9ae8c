#include "tally.h"

#include <string.h>

struct parser {
    const char *rest;
    struct token token;
    const char *problem;
};

static struct amount parse_sum(struct parser *parser);

static void advance(struct parser *parser) {
    parser->token = next_token(&parser->rest);
}

static void complain(struct parser *parser, const char *problem) {
    if (!parser->problem)
        parser->problem = problem;
}

static bool take(struct parser *parser, const char *word) {
    if (parser->problem || parser->token.length != strlen(word) ||
        memcmp(parser->token.text, word, parser->token.length) != 0)
        return false;
    advance(parser);
    return true;
}

static const struct unit *take_unit(struct parser *parser) {
    if (parser->token.kind != WORD)
        return NULL;
    const struct unit *unit = unit_find(parser->token.text, parser->token.length);
    if (unit)
        advance(parser);
    return unit;
}

static struct amount parse_operand(struct parser *parser) {
    struct amount amount = {0};
    if (take(parser, "-")) {
        amount = parse_operand(parser);
        amount.value = -amount.value;
    } else if (take(parser, "(")) {
        amount = parse_sum(parser);
        if (!take(parser, ")"))
            complain(parser, "missing )");
    } else if (parser->token.kind == NUMBER) {
        amount.value = parser->token.value;
        advance(parser);
        if (take(parser, "%"))
            amount.value = divide_rounded(amount.value, 100);
        else
            amount.unit = take_unit(parser);
    } else {
        complain(parser, "expected a number");
    }
    return amount;
}

static void multiply(struct parser *parser, struct amount *left, struct amount right) {
    if (left->unit && right.unit)
        complain(parser, "cannot multiply units");
    left->value = fixed_multiply(left->value, right.value);
    if (!left->unit)
        left->unit = right.unit;
}

static void divide(struct parser *parser, struct amount *left, struct amount right) {
    if (right.unit) {
        if (!amount_convert(left, right.unit))
            complain(parser, "units differ");
        left->unit = NULL;
    }
    if (right.value == 0)
        complain(parser, "division by zero");
    else
        left->value = fixed_divide(left->value, right.value);
}

static struct amount parse_product(struct parser *parser) {
    struct amount amount = parse_operand(parser);
    for (;;) {
        if (take(parser, "*") || take(parser, "of"))
            multiply(parser, &amount, parse_operand(parser));
        else if (take(parser, "/"))
            divide(parser, &amount, parse_operand(parser));
        else
            return amount;
    }
}

static struct amount parse_sum(struct parser *parser) {
    struct amount sum = parse_product(parser);
    for (;;) {
        bool subtracting = take(parser, "-");
        if (!subtracting && !take(parser, "+"))
            return sum;
        struct amount term = parse_product(parser);
        if (!amount_convert(&term, sum.unit))
            complain(parser, "units differ");
        sum.value += subtracting ? -term.value : term.value;
    }
}

const char *evaluate(const char *text, struct amount *result) {
    struct parser parser = {.rest = text};
    advance(&parser);
    *result = parse_sum(&parser);
    if (take(&parser, "in")) {
        const struct unit *unit = take_unit(&parser);
        if (!unit)
            complain(&parser, "unknown unit");
        else if (!amount_convert(result, unit))
            complain(&parser, "units differ");
    }
    if (parser.token.kind != END)
        complain(&parser, "unexpected text");
    return parser.problem;
}
