#include "tally.h"

#include <stdio.h>

int main(int count, char **sums) {
    char out[ANSWER_SIZE];
    for (int i = 1; i < count; i++) {
        answer(sums[i], out);
        puts(out);
    }
    return 0;
}
