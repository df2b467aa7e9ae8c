#include "smv/mutation.h"

#include "base/text.h"

// Each may be mistaken for the others in its group.
static const char *const CONFUSED[] = {"TRUE FALSE", "= !=",     "< <= > >=", "& |",
                                       "-> <->",     "xor xnor", "+ -",       "min max"};

static bool is_constraining(const struct item *item) {
    return item->section == FORM_DEFINE ||
           (item->section >= FORM_ASSIGN && item->section <= FORM_INVAR);
}

static char *type_text(const Syntax *syntax, const struct item *item) {
    GString *text = g_string_new(NULL);
    lexemes_append_text(text, syntax->lexemes.items + item->first + 1,
                        syntax->lexemes.items + item->end);
    return g_string_free(text, false);
}

// The other symbols of the enumerations that have the name, and the other variables of its type.
static void add_peers(const Syntax *syntax, const struct lexeme *name, GPtrArray *choices) {
    const struct lexeme *lexemes = syntax->lexemes.items;
    VEC_EACH(module, &syntax->modules)
        for (const struct item *item = syntax->items.items + module->first_item;
             item < syntax->items.items + module->end_item; item++) {
            bool is_listed = false;
            bool is_set = syntax->expressions.items[item->value].form == FORM_SET;
            for (uint32_t at = item->first + 1;
                 item->section <= FORM_FROZENVAR && is_set && at < item->end; at++)
                is_listed |= lexemes[at].spelling == name->spelling;
            for (uint32_t at = item->first + 1; is_listed && at < item->end; at++)
                if (lexemes[at].kind == LEXEME_NAME && lexemes[at].spelling != name->spelling)
                    g_ptr_array_add(choices, g_strdup(lexemes[at].text));
            g_autofree char *type =
                item->section <= FORM_FROZENVAR && lexemes[item->first].spelling == name->spelling
                    ? type_text(syntax, item)
                    : NULL;
            for (const struct item *other = syntax->items.items + module->first_item;
                 type && other < syntax->items.items + module->end_item; other++) {
                g_autofree char *its = other != item && other->section <= FORM_FROZENVAR
                                           ? type_text(syntax, other)
                                           : NULL;
                if (its && strcmp(its, type) == 0)
                    g_ptr_array_add(choices, g_strdup(lexemes[other->first].text));
            }
        }
}

// Repeating a member of a set only takes a choice away, which satisfies many a specification.
static void drop_other_members(const struct lexeme *lexeme, GPtrArray *choices) {
    const struct lexeme *first = lexeme;
    while (lexeme_is(first - 1, ","))
        first -= 2;
    unsigned found = 0;
    for (const struct lexeme *member = first;
         lexeme_is(first - 1, "{") && (member == first || lexeme_is(member - 1, ",")); member += 2)
        while (g_ptr_array_find_with_equal_func(choices, member->text, g_str_equal, &found))
            g_ptr_array_remove_index(choices, found);
}

GPtrArray *mutation_choices(const Design *design, uint32_t site, bool for_cures) {
    const struct lexeme *lexeme = &design->syntax.lexemes.items[site];
    GPtrArray *choices = strings_new();
    int64_t number = lexeme->kind == LEXEME_NUMBER
                         ? MIN(g_ascii_strtoll(lexeme->text, NULL, 10), INT32_MAX)
                         : -1;
    for (int64_t other = number > 0 ? number - 1 : 1; number >= 0 && other <= number + 1;
         other += 2)
        g_ptr_array_add(choices, g_strdup_printf("%" G_GINT64_FORMAT, other));
    if (lexeme->form == FORM_NOT)
        g_ptr_array_add(choices, g_strdup(""));
    bool starts_operand =
        lexeme->kind == LEXEME_NAME || lexeme->form == FORM_NEXT || lexeme_is(lexeme, "(");
    bool is_beside_truths = lexeme[-1].power <= BINDS_AND && lexeme[-1].form != FORM_NOT &&
                            lexeme[-1].form != FORM_NEXT && !lexeme_is(lexeme - 1, ".");
    if (for_cures && starts_operand && is_beside_truths && lexeme[1].power <= BINDS_AND)
        g_ptr_array_add(choices, g_strconcat("!", lexeme->text, NULL));
    if (lexeme->kind == LEXEME_NAME)
        add_peers(&design->syntax, lexeme, choices);
    for (size_t i = 0; lexeme->kind != LEXEME_NAME && i < G_N_ELEMENTS(CONFUSED); i++) {
        g_auto(GStrv) group =
            text_is_one_of(lexeme->text, CONFUSED[i]) ? g_strsplit(CONFUSED[i], " ", -1) : NULL;
        for (char **other = group; other && *other; other++)
            if (!lexeme_is(lexeme, *other))
                g_ptr_array_add(choices, g_strdup(*other));
    }
    if (for_cures)
        drop_other_members(lexeme, choices);
    return choices;
}

index_vec mutation_sites(const Design *design, bool for_cures) {
    const Syntax *syntax = &design->syntax;
    g_autofree uint8_t *counts = g_new0(uint8_t, syntax->spellings.strings.count); // plus one
    index_vec sites = {0};
    VEC_EACH(item, &syntax->items) {
        bool is_past_target = item->section > FORM_ASSIGN;
        for (uint32_t at = item->first; is_constraining(item) && at < item->end; at++) {
            const struct lexeme *lexeme = &syntax->lexemes.items[at];
            g_autoptr(GPtrArray) choices =
                counts[lexeme->spelling] || for_cures ? NULL : mutation_choices(design, at, false);
            counts[lexeme->spelling] = choices ? 1 + (choices->len > 0) : counts[lexeme->spelling];
            if (is_past_target && (for_cures || counts[lexeme->spelling] > 1))
                VEC_PUSH(&sites, at);
            is_past_target |= lexeme_is(lexeme, ":=");
        }
    }
    return sites;
}

// A name would swallow a "-" that touched it.
char *mutation_apply(const Design *design, uint32_t site, const char *choice) {
    const struct lexeme *lexeme = &design->syntax.lexemes.items[site];
    const char *text = design->syntax.texts->pdata[0];
    const char *gap = *choice == '-' && text[lexeme->start - 1] != ' ' ? " " : "";
    return g_strdup_printf("%.*s%s%s%s%s", (int)lexeme->start, text, gap, choice, gap,
                           text + lexeme->start + lexeme->length);
}

char *mutate(const Design *design, uint32_t site, struct random *random) {
    g_autoptr(GPtrArray) choices = mutation_choices(design, site, false);
    return mutation_apply(design, site, choices->pdata[random_below(random, choices->len)]);
}

char *mutation_omit(const Design *design, uint32_t site) {
    const struct lexeme *sign = &design->syntax.lexemes.items[site];
    const struct lexeme *end = sign + 1;
    for (int depth = 0; end->kind != LEXEME_END && !form_is_section(end->form); end++) {
        depth += text_is_one_of(end->text, "( [ { case") - text_is_one_of(end->text, ") ] } esac");
        if (depth < 0 || (depth == 0 && ((end->power && end->power <= sign->power) ||
                                         text_is_one_of(end->text, ": ; ,"))))
            break;
    }
    const char *text = design->syntax.texts->pdata[0];
    return (sign->form == FORM_AND || sign->form == FORM_OR) && sign[-1].line == end[-1].line
               ? g_strdup_printf("%.*s%s", (int)sign->start, text,
                                 text + end[-1].start + end[-1].length)
               : NULL;
}
