// Checks the types of operators and functions, and brings them down to the circuit's few.
#include "smv/scopes.h"

enum {
    MAX_SET_SIZE = 1 << 16
};

static const char *const SORT_NAMES[] = {
    "a truth value",        "a number", "a symbol", "an unsigned word", "a signed word",
    "an instance or array", "a value"};

static uint32_t refuse(Design *design, uint32_t lexeme, uint32_t operand) {
    unsigned traits = traits_of(design, operand);
    return syntax_fail(&design->syntax, lexeme, "\"%s\" cannot take %s.",
                       syntax_text(&design->syntax, lexeme),
                       traits & IS_SET        ? "a set"
                       : traits & IS_TEMPORAL ? "a temporal formula"
                                              : SORT_NAMES[type_of(design, operand).sort]);
}

struct type lower_common_type(Design *design, uint32_t lexeme, uint32_t first, uint32_t second) {
    struct type one = type_of(design, first);
    struct type other = type_of(design, second);
    if (design->circuit.terms.count > SMV_MAX_TERMS ||
        ++design->scopes->work > 4 * (size_t)SMV_MAX_TERMS)
        syntax_fail(
            &design->syntax, lexeme,
            "the model has more than %d operators once it is flattened. Make its arrays smaller.",
            SMV_MAX_TERMS);
    if (one.sort == SORT_ANY || (one.sort == SORT_INTEGER && other.sort == SORT_SYMBOL))
        return other;
    if (other.sort == SORT_ANY || (one.sort == SORT_SYMBOL && other.sort == SORT_INTEGER))
        return one;
    if (one.sort != other.sort)
        syntax_fail(&design->syntax, lexeme,
                    "%s and %s do not go together. Convert one, with toint(), bool() or word1().",
                    SORT_NAMES[one.sort], SORT_NAMES[other.sort]);
    else if (one.width != other.width)
        syntax_fail(&design->syntax, lexeme,
                    "words of %u and %u bits do not go together. Use extend() or resize().",
                    one.width, other.width);
    return one;
}

static uint32_t binary(Design *design, enum operation operation, struct type type, uint32_t first,
                       uint32_t second) {
    return design->syntax.error
               ? TERM_FALSE
               : circuit_add(&design->circuit, operation, type, first, second, TERM_FALSE);
}

static uint32_t cast(Design *design, uint32_t term, unsigned sort, unsigned width) {
    return binary(design, OP_CAST, (struct type){(uint8_t)sort, (uint8_t)width}, term, TERM_FALSE);
}

static uint32_t as_set(Design *design, uint32_t term) {
    return traits_of(design, term) & IS_SET || term == TERM_UNDEFINED
               ? term
               : binary(design, OP_RANGE, type_of(design, term), term, term);
}

uint32_t lower_choice(Design *design, uint32_t lexeme, uint32_t guard, uint32_t chosen,
                      uint32_t otherwise) {
    Circuit *circuit = &design->circuit;
    struct type type = lower_common_type(design, lexeme, chosen, otherwise);
    if ((traits_of(design, guard) | traits_of(design, chosen) | traits_of(design, otherwise)) &
        IS_TEMPORAL) {
        uint32_t taken = lower_operator(design, FORM_AND, lexeme, guard, chosen);
        return lower_operator(design, FORM_OR, lexeme, taken,
                              lower_operator(design, FORM_AND, lexeme, circuit_not(circuit, guard),
                                             otherwise == TERM_UNDEFINED ? TERM_FALSE : otherwise));
    }
    if ((traits_of(design, chosen) | traits_of(design, otherwise)) & IS_SET) {
        chosen = as_set(design, chosen);
        otherwise = as_set(design, otherwise);
    }
    return design->syntax.error ? TERM_FALSE
                                : circuit_add(circuit, OP_IF, type, guard, chosen, otherwise);
}

static uint32_t lower_set(Design *design, enum form form, uint32_t lexeme, uint32_t first,
                          uint32_t second) {
    struct type type = lower_common_type(design, lexeme, first, second);
    if (type.sort == SORT_PART ||
        (traits_of(design, first) | traits_of(design, second)) & IS_TEMPORAL)
        return refuse(design, lexeme, traits_of(design, second) & IS_TEMPORAL ? second : first);
    if (form == FORM_IN)
        return binary(design, OP_IN, BOOLEAN_TYPE, first,
                      traits_of(design, first) & IS_SET ? as_set(design, second) : second);
    first = as_set(design, first);
    uint32_t set = binary(design, OP_UNION, type, first, as_set(design, second));
    return design->circuit.set_sizes.items[set] <= MAX_SET_SIZE
               ? set
               : syntax_fail(&design->syntax, lexeme,
                             "this set lists more than %d values. Use ranges.", MAX_SET_SIZE);
}

static uint32_t lower_logic(Design *design, enum form form, struct type type, uint32_t first,
                            uint32_t second) {
    Circuit *circuit = &design->circuit;
    if (type.width > 0) {
        uint32_t ones = circuit_constant(circuit, type, scalar_wrap(-1, type));
        if (form == FORM_NOT || form == FORM_XNOR || form == FORM_IMPLIES)
            first = binary(design, OP_BIT_XOR, type, first, ones);
        return form == FORM_NOT ? first
                                : binary(design,
                                         form == FORM_AND                          ? OP_BIT_AND
                                         : form == FORM_OR || form == FORM_IMPLIES ? OP_BIT_OR
                                                                                   : OP_BIT_XOR,
                                         type, first, second);
    }
    if (form == FORM_NOT)
        return circuit_not(circuit, first);
    if (form != FORM_XOR && form != FORM_XNOR)
        return circuit_logic(circuit,
                             form == FORM_AND  ? OP_AND
                             : form == FORM_OR ? OP_OR
                                               : OP_IMPLIES,
                             first, second);
    uint32_t same = circuit_logic(circuit, OP_EQUAL, first, second);
    return form == FORM_XOR ? circuit_not(circuit, same) : same;
}

static uint32_t lower_conversion(Design *design, enum form form, uint32_t lexeme,
                                 uint32_t operand) {
    struct type type = type_of(design, operand);
    if (form == FORM_TOINT && type.sort != SORT_SYMBOL)
        return type.sort == SORT_INTEGER ? operand : cast(design, operand, SORT_INTEGER, 0);
    if (form == FORM_BOOL && type.sort != SORT_SYMBOL && type.width <= 1)
        return lower_operator(design, FORM_UNEQUAL, lexeme, operand,
                              circuit_constant(&design->circuit, type, 0));
    if (form == FORM_WORD1 && type.sort == SORT_BOOLEAN)
        return cast(design, operand, SORT_UNSIGNED, 1);
    if (form >= FORM_SIGNED && type.width > 0)
        return cast(design, operand, form == FORM_SIGNED ? SORT_SIGNED : SORT_UNSIGNED, type.width);
    return refuse(design, lexeme, operand);
}

static uint32_t lower_join(Design *design, uint32_t lexeme, uint32_t first, uint32_t second) {
    unsigned low = type_of(design, second).width;
    struct type type = {SORT_UNSIGNED, (uint8_t)(type_of(design, first).width + low)};
    if (low == 0 || low == type.width)
        return refuse(design, lexeme, low ? first : second);
    if (type.width > SMV_MAX_WIDTH)
        return syntax_fail(&design->syntax, lexeme, "words of more than %d bits are not supported.",
                           SMV_MAX_WIDTH);
    uint32_t high = binary(design, OP_LEFT, type, first, integer_term(design, low));
    return binary(design, OP_BIT_OR, type, high, cast(design, second, SORT_UNSIGNED, low));
}

// abs, min and max become the choices that NuSMV prints for them.
static uint32_t lower_arithmetic(Design *design, enum form form, uint32_t lexeme, uint32_t first,
                                 uint32_t second) {
    Circuit *circuit = &design->circuit;
    bool is_alone =
        form == FORM_NEGATIVE || form == FORM_ABS || form == FORM_LEFT || form == FORM_RIGHT;
    struct type type = lower_common_type(design, lexeme, first, is_alone ? first : second);
    if (type.sort == SORT_BOOLEAN || type.sort == SORT_SYMBOL ||
        (form == FORM_RANGE && type.width > 0))
        return refuse(design, lexeme, type_of(design, first).sort == type.sort ? first : second);
    uint32_t zero = circuit_constant(circuit, type, 0);
    switch (form) {
    case FORM_LESS:
        return circuit_logic(circuit, OP_LESS, first, second);
    case FORM_GREATER:
        return circuit_logic(circuit, OP_LESS, second, first);
    case FORM_AT_MOST:
        return circuit_not(circuit, circuit_logic(circuit, OP_LESS, second, first));
    case FORM_AT_LEAST:
        return circuit_not(circuit, circuit_logic(circuit, OP_LESS, first, second));
    case FORM_NEGATIVE:
        return binary(design, OP_SUBTRACT, type, zero, first);
    case FORM_ABS:
        second = binary(design, OP_SUBTRACT, type, zero, first);
        return lower_choice(design, lexeme,
                            lower_arithmetic(design, FORM_AT_LEAST, lexeme, first, zero), first,
                            second);
    case FORM_MIN:
        return lower_choice(design, lexeme, circuit_logic(circuit, OP_LESS, first, second), first,
                            second);
    case FORM_MAX:
        return lower_choice(design, lexeme, circuit_logic(circuit, OP_LESS, first, second), second,
                            first);
    case FORM_RANGE:
        if (circuit->constants.items[first] != UNDEFINED &&
            circuit->constants.items[first] > circuit->constants.items[second])
            return syntax_fail(&design->syntax, lexeme,
                               "this range is empty. Put the lower bound first.");
        return binary(design, OP_RANGE, type, first, second);
    case FORM_LEFT:
    case FORM_RIGHT:
        return type.width == 0
                   ? refuse(design, lexeme, first)
                   : binary(design, form == FORM_LEFT ? OP_LEFT : OP_RIGHT, type, first, second);
    default:
        return binary(design, OP_ADD + (form - FORM_PLUS), type, first, second);
    }
}

uint32_t lower_operator(Design *design, enum form form, uint32_t lexeme, uint32_t first,
                        uint32_t second) {
    if (form == FORM_IN || form == FORM_UNION)
        return lower_set(design, form, lexeme, first, second);
    unsigned refused = form <= FORM_UNEQUAL ? IS_SET : IS_SET | IS_TEMPORAL;
    for (int side = 0; side < 2; side++)
        if (traits_of(design, side ? second : first) & refused ||
            type_of(design, side ? second : first).sort == SORT_PART)
            return refuse(design, lexeme, side ? second : first);
    if (form == FORM_JOIN)
        return lower_join(design, lexeme, first, second);
    if (form >= FORM_TOINT)
        return lower_conversion(design, form, lexeme, first);
    if (form > FORM_UNEQUAL)
        return lower_arithmetic(design, form, lexeme, first, second);
    struct type type = lower_common_type(design, lexeme, first, form == FORM_NOT ? first : second);
    if (form >= FORM_EQUAL)
        return lower_logic(design, form == FORM_EQUAL ? FORM_XNOR : FORM_XOR, BOOLEAN_TYPE, first,
                           second);
    return type.sort == SORT_INTEGER || type.sort == SORT_SYMBOL
               ? refuse(design, lexeme, first)
               : lower_logic(design, form, type, first, second);
}

// A signed word that shrinks keeps its sign bit.
static uint32_t resize(Design *design, uint32_t word, unsigned width) {
    struct type from = type_of(design, word);
    struct type to = {from.sort, (uint8_t)width};
    if (from.sort == SORT_UNSIGNED || width >= from.width)
        return cast(design, word, to.sort, width);
    uint32_t sign = binary(design, OP_RIGHT, from, word, integer_term(design, from.width - 1));
    sign = binary(design, OP_LEFT, to, sign, integer_term(design, width - 1));
    return width == 1
               ? sign
               : binary(design, OP_BIT_OR, to, sign, cast(design, word, SORT_UNSIGNED, width - 1));
}

uint32_t lower_word(Design *design, const struct expression *expression, struct context context) {
    enum form form = expression->form;
    uint32_t lexeme = expression->lexeme;
    struct type type = {0};
    if (form == FORM_WORD) {
        scalar value = word_read(syntax_text(&design->syntax, lexeme), &type);
        return value != UNDEFINED
                   ? circuit_constant(&design->circuit, type, value)
                   : syntax_fail(&design->syntax, lexeme,
                                 "this is not a word of 1 to %d bits. Write one as 0ud4_3.",
                                 SMV_MAX_WIDTH);
    }
    uint32_t second = form == FORM_BITS ? expression->parts[1]
                                        : expression_at(design, expression->parts[0])->sibling;
    if (!expression->parts[0] || !second != (form == FORM_SIZEOF))
        return syntax_fail(&design->syntax, lexeme, "this takes %s.",
                           form == FORM_SIZEOF ? "one value" : "two values");
    uint32_t word = lower(design, expression->parts[0], context);
    type = type_of(design, word);
    if (traits_of(design, word) & IS_SET ||
        (form >= FORM_UWCONST ? type.sort != SORT_INTEGER : type.width == 0))
        return refuse(design, lexeme, word);
    if (form == FORM_SIZEOF)
        return integer_term(design, type.width);
    scalar number = lower_number(design, second, context.scope);
    scalar low = form == FORM_BITS ? lower_number(design, expression->parts[2], context.scope) : 0;
    scalar width = form == FORM_BITS     ? number - low + 1
                   : form == FORM_EXTEND ? type.width + number
                                         : number;
    if (width < 1 || width > SMV_MAX_WIDTH || low < 0 || number < 0 ||
        (form == FORM_BITS && number >= type.width))
        return syntax_fail(&design->syntax, lexeme,
                           "these bits lie outside the word, or beyond the %d that are supported.",
                           SMV_MAX_WIDTH);
    if (form == FORM_BITS)
        return cast(design, binary(design, OP_RIGHT, type, word, integer_term(design, low)),
                    SORT_UNSIGNED, (unsigned)width);
    return form >= FORM_UWCONST
               ? cast(design, word, form == FORM_SWCONST ? SORT_SIGNED : SORT_UNSIGNED,
                      (unsigned)width)
               : resize(design, word, (unsigned)width);
}

// All are written with "next" and "until", or their mirror images in the past.
uint32_t lower_temporal(Design *design, const struct expression *expression,
                        struct context context) {
    Circuit *circuit = &design->circuit;
    enum form form = expression->form;
    bool is_past = form >= FORM_Y;
    bool is_dual =
        form == FORM_G || form == FORM_V || form == FORM_Z || form == FORM_H || form == FORM_T;
    char letter = *syntax_text(&design->syntax, expression->lexeme);
    uint32_t quantifier = letter == 'A' || letter == 'E'
                              ? integer_term(design, (letter == 'A') != is_dual ? 'A' : 'E')
                              : TERM_FALSE;
    uint32_t hold = TERM_TRUE;
    uint32_t reach = lower_truth(design, expression->parts[0], context);
    if (expression->parts[1]) {
        hold = is_dual ? circuit_not(circuit, reach) : reach;
        reach = lower_truth(design, expression->parts[1], context);
    }
    uint32_t term = reach = is_dual ? circuit_not(circuit, reach) : reach;
    bool is_step = form == FORM_X || form == FORM_Y || form == FORM_Z;
    int64_t least = expression->parts[2] ? lower_number(design, expression->parts[2], 0) : is_step;
    int64_t most = expression->parts[2] ? lower_number(design, expression->parts[3], 0) : is_step;
    if (least > most || most > SMV_MAX_BOUND)
        return syntax_fail(&design->syntax, expression->lexeme,
                           "bounds must rise, and those above %d are not supported.",
                           SMV_MAX_BOUND);
    if (!is_step && !expression->parts[2])
        term = circuit_add(circuit, is_past ? OP_SINCE : OP_UNTIL, BOOLEAN_TYPE, hold, reach,
                           quantifier);
    for (; most > 0; most--) {
        term = circuit_logic(circuit, OP_AND, hold,
                             circuit_add(circuit, is_past ? OP_PREVIOUS : OP_NEXT, BOOLEAN_TYPE,
                                         term, TERM_FALSE, quantifier));
        term =
            most > least ? lower_operator(design, FORM_OR, expression->lexeme, reach, term) : term;
    }
    return is_dual ? circuit_not(circuit, term) : term;
}
