#include "tally.h"

// Rounds to the nearest whole number, and halves away from zero.
int64_t divide_rounded(int64_t dividend, int64_t divisor) {
    if (divisor < 0) {
        dividend = -dividend;
        divisor = -divisor;
    }
    int64_t quotient = dividend / divisor;
    int64_t remainder = dividend % divisor;
    if (remainder > 0) {
        if (2 * remainder >= divisor)
            quotient++;
    } else if (remainder < 0) {
        if (2 * remainder >= divisor)
            quotient--;
    }
    return quotient;
}

fixed fixed_multiply(fixed left, fixed right) {
    return divide_rounded(left * right, ONE);
}

fixed fixed_divide(fixed left, fixed right) {
    return divide_rounded(left * ONE, right);
}
