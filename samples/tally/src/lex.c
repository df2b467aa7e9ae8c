#include "tally.h"

#include <ctype.h>
#include <string.h>

static const fixed LARGEST_WHOLE = 1000000;

static bool is_digit(char character) {
    return isdigit((unsigned char)character);
}

static enum token_kind read_number(const char **text, fixed *value) {
    const char *at = *text;
    fixed whole = 0;
    for (; is_digit(*at) || (*at == '_' && is_digit(at[1])); at++) {
        if (*at == '_')
            continue;
        whole = whole * 10 + (*at - '0');
        if (whole > LARGEST_WHOLE)
            return INVALID;
    }
    *value = whole * ONE;
    if (*at == '.') {
        at++;
        for (fixed place = ONE / 10; is_digit(*at); place /= 10) {
            if (place == 0)
                return INVALID;
            *value += place * (*at++ - '0');
        }
    }
    *text = at;
    return NUMBER;
}

struct token next_token(const char **text) {
    while (**text == ' ')
        ++*text;
    struct token token = {.kind = INVALID, .text = *text};
    if (**text == '\0') {
        token.kind = END;
    } else if (is_digit(**text) || (**text == '.' && is_digit((*text)[1]))) {
        token.kind = read_number(text, &token.value);
    } else if (isalpha((unsigned char)**text)) {
        token.kind = WORD;
        while (isalpha((unsigned char)**text))
            ++*text;
    } else if (strchr("+-*/()%", **text)) {
        token.kind = SYMBOL;
        ++*text;
    }
    token.length = (size_t)(*text - token.text);
    return token;
}
