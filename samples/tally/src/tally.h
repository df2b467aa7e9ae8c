#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A number of thousandths.
typedef int64_t fixed;
enum {
    ONE = 1000
};

int64_t divide_rounded(int64_t dividend, int64_t divisor);
fixed fixed_multiply(fixed left, fixed right);
fixed fixed_divide(fixed left, fixed right);

enum dimension {
    LENGTH,
    MASS,
    TIME
};

struct unit {
    const char *name;
    enum dimension dimension;
    int64_t size; // in millimetres, milligrams or milliseconds
};

struct amount {
    fixed value;
    const struct unit *unit; // NULL for a plain number
};

const struct unit *unit_find(const char *name, size_t length);
bool amount_convert(struct amount *amount, const struct unit *unit);

enum token_kind {
    END,
    NUMBER,
    WORD,
    SYMBOL,
    INVALID
};

struct token {
    enum token_kind kind;
    const char *text;
    size_t length;
    fixed value;
};

struct token next_token(const char **text);

// Returns what is wrong with the text, or NULL.
const char *evaluate(const char *text, struct amount *result);

enum {
    ANSWER_SIZE = 64
};
void answer(const char *text, char out[ANSWER_SIZE]);
