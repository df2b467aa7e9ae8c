#include "smv/circuit.h"

#include "base/bitset.h"

__extension__ typedef unsigned __int128 wide_bits;

#define LARGEST_INTEGER ((scalar)1 << 64)

static uint32_t intern(Circuit *circuit, struct term term, scalar value, uint32_t set_size) {
    uint32_t number = tuples_add(&circuit->terms, &term);
    if (number == circuit->constants.count) {
        VEC_PUSH(&circuit->constants, value);
        VEC_PUSH(&circuit->set_sizes, set_size);
    }
    return number;
}

void circuit_begin(Circuit *circuit) {
    *circuit = (Circuit){.terms.width = sizeof(struct term) / sizeof(uint64_t)};
    circuit_constant(circuit, BOOLEAN_TYPE, false);
    circuit_constant(circuit, BOOLEAN_TYPE, true);
    circuit_constant(circuit, (struct type){SORT_ANY, 0}, UNDEFINED);
}

void circuit_clear(Circuit *circuit) {
    tuples_clear(&circuit->terms);
    VEC_FREE(&circuit->constants);
    VEC_FREE(&circuit->set_sizes);
}

uint32_t circuit_constant(Circuit *circuit, struct type type, scalar value) {
    struct term term = {
        OP_CONSTANT, 0, type, {(uint32_t)value, (uint32_t)(value >> 32), (uint32_t)(value >> 64)}};
    return intern(circuit, term, value, 1);
}

uint32_t circuit_variable(Circuit *circuit, struct type type, uint32_t variable, uint8_t traits) {
    return intern(circuit, (struct term){OP_VARIABLE, traits, type, {variable}}, UNDEFINED, 1);
}

scalar scalar_wrap(scalar value, struct type type) {
    if (type.width == 0)
        return value < LARGEST_INTEGER && value > -LARGEST_INTEGER ? value : UNDEFINED;
    scalar size = (scalar)1 << type.width;
    value &= size - 1;
    return type.sort == SORT_SIGNED && value >= size / 2 ? value - size : value;
}

// Recursing only into this side of a union keeps the depth logarithmic.
static int smaller_side(const Circuit *circuit, const struct term *set) {
    return circuit->set_sizes.items[set->operands[0]] > circuit->set_sizes.items[set->operands[1]];
}

void circuit_members(const Circuit *circuit, uint32_t term, const scalar *values, span_vec *spans) {
    if (!(circuit_term(circuit, term)->traits & IS_SET)) {
        VEC_PUSH(spans, (struct span){values[term], values[term], 0});
        return;
    }
    for (;;) {
        const struct term *set = circuit_term(circuit, (uint32_t)values[term]);
        if (set->operation == OP_RANGE) {
            VEC_PUSH(spans, (struct span){values[set->operands[0]], values[set->operands[1]], 0});
            return;
        }
        circuit_members(circuit, set->operands[smaller_side(circuit, set)], values, spans);
        term = set->operands[!smaller_side(circuit, set)];
    }
}

static bool set_has(const Circuit *circuit, uint32_t term, const scalar *values, scalar wanted) {
    for (;;) {
        const struct term *set = circuit_term(circuit, (uint32_t)values[term]);
        if (set->operation == OP_RANGE)
            return values[set->operands[0]] <= wanted && wanted <= values[set->operands[1]];
        if (set_has(circuit, set->operands[smaller_side(circuit, set)], values, wanted))
            return true;
        term = set->operands[!smaller_side(circuit, set)];
    }
}

static bool is_within(const Circuit *circuit, const struct term *term, const scalar *values) {
    if (!(circuit_term(circuit, term->operands[1])->traits & IS_SET))
        return values[term->operands[0]] == values[term->operands[1]];
    if (!(circuit_term(circuit, term->operands[0])->traits & IS_SET))
        return set_has(circuit, term->operands[1], values, values[term->operands[0]]);
    span_vec parts = {0};
    span_vec whole = {0};
    circuit_members(circuit, term->operands[0], values, &parts);
    circuit_members(circuit, term->operands[1], values, &whole);
    spans_settle(&whole);
    bool holds = true;
    VEC_EACH(part, &parts)
        holds &= spans_position(&whole, part->low, part->high) >= 0;
    VEC_FREE(&parts);
    VEC_FREE(&whole);
    return holds;
}

static scalar calculate(const struct term *term, scalar a, scalar b) {
    bool shifts = term->operation == OP_LEFT || term->operation == OP_RIGHT;
    if (shifts ? b < 0 || b > term->type.width
               : b == 0 && (term->operation == OP_DIVIDE || term->operation == OP_MOD))
        return UNDEFINED;
    scalar result = a;
    switch (term->operation) {
    case OP_ADD:
        result = a + b;
        break;
    case OP_SUBTRACT:
        result = a - b;
        break;
    case OP_MULTIPLY:
        if (__builtin_mul_overflow(a, b, &result) && term->type.width == 0)
            return UNDEFINED;
        break;
    case OP_DIVIDE:
        result = a / b;
        break;
    case OP_MOD:
        result = a % b;
        break;
    case OP_BIT_AND:
        result = a & b;
        break;
    case OP_BIT_OR:
        result = a | b;
        break;
    case OP_BIT_XOR:
        result = a ^ b;
        break;
    case OP_LEFT:
        result = (scalar)((wide_bits)a << b);
        break;
    case OP_RIGHT:
        result = a >> b;
        break;
    default:
        break;
    }
    return scalar_wrap(result, term->type);
}

static inline scalar value_of(const Circuit *circuit, const struct term *term, uint32_t number,
                              const scalar *values) {
    scalar a = values[term->operands[0]];
    scalar b = values[term->operands[1]];
    bool is_defined = a != UNDEFINED && b != UNDEFINED;
    switch (term->operation) {
    case OP_NOT:
        return is_defined ? !a : UNDEFINED;
    case OP_AND:
        return a == false || b == false ? false : is_defined ? true : UNDEFINED;
    case OP_OR:
        return a == true || b == true ? true : is_defined ? false : UNDEFINED;
    case OP_IMPLIES:
        return a == false || b == true ? true : is_defined ? false : UNDEFINED;
    case OP_IF:
        return a == true ? b : a == false ? values[term->operands[2]] : UNDEFINED;
    case OP_MARK:
        return a;
    case OP_EQUAL:
        return is_defined ? a == b : UNDEFINED;
    case OP_LESS:
        return is_defined ? a < b : UNDEFINED;
    case OP_RANGE:
    case OP_UNION:
        return is_defined ? number : UNDEFINED;
    case OP_IN:
    case OP_ASSIGN:
        return is_defined ? is_within(circuit, term, values) : UNDEFINED;
    default:
        return is_defined ? calculate(term, a, b) : UNDEFINED;
    }
}

void circuit_evaluate(const Circuit *circuit, const uint32_t *terms, size_t count, scalar *values) {
    for (size_t i = 0; i < count; i++)
        values[terms[i]] = value_of(circuit, circuit_term(circuit, terms[i]), terms[i], values);
}

// The operand that the term comes down to, or NONE.
static uint32_t simplify(const Circuit *circuit, enum operation operation,
                         const uint32_t *operands) {
    const struct term *first = circuit_term(circuit, operands[0]);
    if (operation == OP_NOT && first->operation == OP_NOT)
        return first->operands[0];
    if (operation == OP_IF && operands[0] <= TERM_TRUE)
        return operands[operands[0] == TERM_TRUE ? 1 : 2];
    uint32_t neutral = operation == OP_AND ? TERM_TRUE : TERM_FALSE;
    for (int side = 0; side < 2 && (operation == OP_AND || operation == OP_OR); side++)
        if (operands[side] <= TERM_TRUE)
            return operands[operands[side] == neutral ? !side : side];
    return NONE;
}

uint32_t circuit_add(Circuit *circuit, enum operation operation, struct type type, uint32_t first,
                     uint32_t second, uint32_t third) {
    struct term term = {operation, 0, type, {first, second, third}};
    uint32_t simpler = simplify(circuit, operation, term.operands);
    if (simpler != NONE)
        return simpler;
    bool is_fixed = true;
    uint32_t set_size = 0;
    for (int i = 0; i < 3; i++) {
        term.traits |= circuit_term(circuit, term.operands[i])->traits;
        is_fixed &= circuit->constants.items[term.operands[i]] != UNDEFINED;
        uint32_t size = circuit->set_sizes.items[term.operands[i]];
        set_size =
            operation == OP_UNION && i < 2 ? MIN(set_size + size, INT32_MAX) : MAX(set_size, size);
    }
    term.traits |= operation == OP_RANGE ? IS_SET : operation >= OP_NEXT ? IS_TEMPORAL : 0;
    term.traits &= operation == OP_IN || operation == OP_ASSIGN ? ~IS_SET : UINT8_MAX;
    scalar value = is_fixed && operation != OP_MARK && operation < OP_NEXT
                       ? value_of(circuit, &term, circuit->terms.count, circuit->constants.items)
                       : UNDEFINED;
    if (value != UNDEFINED && !(term.traits & IS_SET))
        return circuit_constant(circuit, type, value);
    return intern(circuit, term, value, term.traits & IS_SET ? set_size : 1);
}

index_vec circuit_cone(const Circuit *circuit, const uint32_t *roots, size_t count) {
    g_autofree uint64_t *needed = bitset_new(circuit->terms.count);
    for (size_t i = 0; i < count; i++)
        bitset_add(needed, roots[i]);
    for (uint32_t number = circuit->terms.count; number-- > 0;) {
        const struct term *term = circuit_term(circuit, number);
        if (term->operation <= OP_VARIABLE || circuit->constants.items[number] != UNDEFINED)
            bitset_remove(needed, number);
        for (int i = 0; i < 3 && bitset_has(needed, number); i++)
            bitset_add(needed, term->operands[i]);
    }
    index_vec cone = {0};
    for (uint32_t number = 0; number < circuit->terms.count; number++)
        if (bitset_has(needed, number))
            VEC_PUSH(&cone, number);
    return cone;
}

static int compare_spans(const void *first, const void *second) {
    return ORDER(((const struct span *)first)->low, ((const struct span *)second)->low);
}

void spans_settle(span_vec *spans) {
    VEC_SORT(spans, compare_spans);
    size_t count = spans->count;
    spans->count = 0;
    for (size_t i = 0; i < count; i++) {
        struct span span = spans->items[i];
        span.before = spans_size(spans);
        if (spans->count > 0 && span.low <= VEC_LAST(spans)->high + 1)
            VEC_LAST(spans)->high = MAX(VEC_LAST(spans)->high, span.high);
        else
            spans->items[spans->count++] = span;
    }
}

scalar spans_size(const span_vec *spans) {
    return spans->count > 0
               ? VEC_LAST(spans)->before + VEC_LAST(spans)->high - VEC_LAST(spans)->low + 1
               : 0;
}

// The last span that starts at or before a value, or a position.
static const struct span *find_span(const span_vec *spans, scalar wanted, bool is_position) {
    const struct span *span = spans->items;
    for (size_t count = spans->count; count > 1; count -= count / 2)
        if ((is_position ? span[count / 2].before : span[count / 2].low) <= wanted)
            span += count / 2;
    return span;
}

scalar spans_member(const span_vec *spans, scalar position) {
    const struct span *span = find_span(spans, position, true);
    return span->low + position - span->before;
}

scalar spans_position(const span_vec *spans, scalar low, scalar high) {
    const struct span *span = find_span(spans, low, false);
    return span && span->low <= low && high <= span->high ? span->before + low - span->low : -1;
}
