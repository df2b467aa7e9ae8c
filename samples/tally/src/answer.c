#include "tally.h"

#include <inttypes.h>
#include <stdio.h>

static int write_number(fixed value, char out[ANSWER_SIZE]) {
    fixed size = value < 0 ? -value : value;
    int length = snprintf(out, ANSWER_SIZE, "%s%" PRId64 ".%03" PRId64, value < 0 ? "-" : "",
                          size / ONE, size % ONE);
    while (out[length - 1] == '0')
        length--;
    if (out[length - 1] == '.')
        length--;
    out[length] = '\0';
    return length;
}

void answer(const char *text, char out[ANSWER_SIZE]) {
    struct amount amount;
    const char *problem = evaluate(text, &amount);
    if (problem) {
        snprintf(out, ANSWER_SIZE, "error: %s", problem);
        return;
    }
    int length = write_number(amount.value, out);
    if (amount.unit)
        snprintf(out + length, (size_t)(ANSWER_SIZE - length), " %s", amount.unit->name);
}
