#include "smv/generation.h"

#include <glib.h>
#include <stdbool.h>

enum {
    MOST_VARIABLES = 3,
    SPECS = 6,
};

enum kind {
    FLAG,
    MODE,
    COUNTER,
    KIND_COUNT
};

struct generator {
    struct random *random;
    GString *text;
    uint32_t count, kinds[MOST_VARIABLES], sizes[MOST_VARIABLES];
};

// Each "p" stands for a condition.
static const char *const PATTERNS[] = {
    "SPEC AG p",
    "SPEC AG !(p & p)",
    "SPEC AG (p -> AF p)",
    "SPEC AG (p -> AX p)",
    "SPEC AG AF p",
    "SPEC AG EF p",
    "SPEC AF p",
    "SPEC EF p",
    "SPEC EG p",
    "SPEC AX p",
    "SPEC EX p",
    "SPEC AF AG p",
    "SPEC A [p U p]",
    "SPEC E [p U p]",
    "SPEC AG (p -> EF p)",
    "SPEC p",
    "LTLSPEC G p",
    "LTLSPEC F p",
    "LTLSPEC G F p",
    "LTLSPEC F G p",
    "LTLSPEC X p",
    "LTLSPEC G (p -> F p)",
    "LTLSPEC G (p -> X p)",
    "LTLSPEC p U p",
    "INVARSPEC p | p",
};

static uint32_t roll(const struct generator *generator, size_t sides) {
    return random_below(generator->random, sides);
}

static void add_value(const struct generator *generator, uint32_t variable, uint32_t value) {
    if (generator->kinds[variable] == FLAG)
        g_string_append(generator->text, value ? "TRUE" : "FALSE");
    else
        g_string_append_printf(generator->text, generator->kinds[variable] == MODE ? "m%u" : "%u",
                               value);
}

static void add_condition(const struct generator *generator, uint32_t variable) {
    if (generator->kinds[variable] == FLAG) {
        g_string_append_printf(generator->text, "%sv%u", roll(generator, 2) ? "" : "!", variable);
        return;
    }
    const char *signs[] = {"=", "=", "!=", "<"};
    g_string_append_printf(generator->text, "v%u %s ", variable,
                           signs[roll(generator, generator->kinds[variable] == MODE ? 3 : 4)]);
    add_value(generator, variable, roll(generator, generator->sizes[variable]));
}

static void add_result(const struct generator *generator, uint32_t variable) {
    uint32_t size = MAX(generator->sizes[variable], 1);
    uint32_t value = roll(generator, size);
    uint32_t form = roll(generator, 4);
    if (form == 0 && generator->kinds[variable] != MODE) {
        g_string_append_printf(generator->text,
                               generator->kinds[variable] == FLAG ? "!v%u" : "(v%u + 1) mod %u",
                               variable, size);
        return;
    }
    g_string_append(generator->text, form == 1 ? "{" : "");
    add_value(generator, variable, value);
    if (form == 1) {
        g_string_append(generator->text, ", ");
        add_value(generator, variable, (value + 1) % size);
        g_string_append(generator->text, "}");
    }
}

static void add_assignments(const struct generator *generator, uint32_t variable) {
    g_string_append_printf(generator->text, "init(v%u) := ", variable);
    add_value(generator, variable, roll(generator, 3) == 0);
    uint32_t arms = roll(generator, 4);
    g_string_append_printf(generator->text, "; next(v%u) := %s", variable, arms ? "case " : "");
    for (uint32_t arm = 0; arm < arms; arm++) {
        add_condition(generator, roll(generator, 2) ? variable : roll(generator, generator->count));
        g_string_append(generator->text, " : ");
        add_result(generator, variable);
        g_string_append(generator->text, "; ");
    }
    if (arms == 0)
        add_result(generator, variable);
    g_string_append_printf(generator->text, arms ? "TRUE : v%u; esac;\n" : ";\n", variable);
}

char *generate_model(struct random *random) {
    GString *text = g_string_new("MODULE main VAR\n");
    struct generator generator = {random, text, .count = 1 + random_below(random, MOST_VARIABLES)};
    for (uint32_t i = 0; i < generator.count; i++) {
        enum kind kind = generator.kinds[i] = roll(&generator, KIND_COUNT);
        uint32_t size = generator.sizes[i] = kind == FLAG ? 2 : 2 + roll(&generator, 3);
        g_string_append_printf(text, "v%u : ", i);
        for (uint32_t value = 0; kind == MODE && value < size; value++)
            g_string_append_printf(text, "%sm%u", value ? ", " : "{", value);
        g_string_append_printf(text,
                               kind == COUNTER ? "0..%u;\n"
                               : kind == MODE  ? "};\n"
                                               : "boolean;\n",
                               size - 1);
    }
    g_string_append(text, "ASSIGN\n");
    for (uint32_t i = 0; i < generator.count; i++)
        if (i == 0 || roll(&generator, 4) > 0)
            add_assignments(&generator, i);
    for (int spec = 0; spec < SPECS; spec++) {
        for (const char *at = PATTERNS[roll(&generator, G_N_ELEMENTS(PATTERNS))]; *at; at++)
            if (*at == 'p')
                add_condition(&generator, roll(&generator, generator.count));
            else
                g_string_append_c(text, *at);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}
