// Checks each "sum => answer" line of a file, or only one sum, and reports in TAP.
#include "../src/tally.h"

#include <stdio.h>
#include <string.h>

int main(int count, char **arguments) {
    FILE *cases = count > 1 ? fopen(arguments[1], "r") : NULL;
    if (!cases) {
        fputs("usage: run_cases FILE [SUM]\n", stderr);
        return 2;
    }
    int number = 0;
    int failures = 0;
    char line[256];
    while (fgets(line, sizeof line, cases)) {
        line[strcspn(line, "\n")] = '\0';
        char *arrow = strstr(line, " => ");
        if (!arrow)
            continue;
        *arrow = '\0';
        if (count > 2 && strcmp(line, arguments[2]) != 0)
            continue;
        const char *expected = arrow + strlen(" => ");
        char got[ANSWER_SIZE];
        answer(line, got);
        bool passed = strcmp(got, expected) == 0;
        printf("%s %d - %s\n", passed ? "ok" : "not ok", ++number, line);
        if (!passed)
            printf("# expected %s\n#      got %s\n", expected, got);
        failures += !passed;
    }
    printf("1..%d\n", number);
    fclose(cases);
    return failures > 0;
}
