// The balanced-parentheses set: balanced strings, copies of them with a few edits, and random ones.
#include "base/random.h"
#include "rnn/samples.h"

enum {
    SAMPLES = 5000,
    LONGEST = 30
};

static char any_character(struct random *random) {
    return (char)(random_below(random, 2) ? "()"[random_below(random, 2)]
                                          : 'a' + (int)random_below(random, 26));
}

static void write_balanced(char *text, uint32_t length, struct random *random) {
    for (uint32_t i = 0, depth = 0; i < length; i++) {
        do
            text[i] = (char)(depth == length - i ? ')' : any_character(random));
        while ((text[i] == ')' && depth == 0) || (text[i] == '(' && depth + 2 > length - i));
        depth += (text[i] == '(') - (text[i] == ')');
    }
}

static bool is_balanced(const char *text) {
    int depth = 0;
    for (; *text && depth >= 0; text++)
        depth += (*text == '(') - (*text == ')');
    return depth == 0;
}

void samples_of_parentheses(Samples *samples, uint32_t seed) {
    struct random random = {seed};
    g_auto(Names) seen = {0};
    samples->by_character = true;
    while (seen.strings.count < SAMPLES) {
        char text[LONGEST + 1] = "";
        uint32_t length = 1 + random_below(&random, 18);
        length = length > 15 ? 5 * (length - 12) : length;
        write_balanced(text, length, &random);
        uint32_t kind = random_below(&random, 3);
        for (uint32_t edits = kind == 2 ? length : kind * (1 + random_below(&random, 3)); edits > 0;
             edits--)
            text[random_below(&random, length)] = any_character(&random);
        if (is_balanced(text) == seen.strings.count % 2 && names_find(&seen, text) == NONE) {
            names_add(&seen, text);
            samples_add(samples, text, is_balanced(text));
        }
    }
}
