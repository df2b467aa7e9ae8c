#include "rank/ranker.h"

#include "base/text.h"

// Four billion failing tests to this power are still a finite double.
enum {
    DEFAULT_POWER = 2,
    MAX_POWER = 30
};

const struct ranker RANKERS[] = {
    {.name = "ochiai", .summary = "ef / sqrt((ef+nf)(ef+ep))", .formula = ochiai},
    {.name = "dstar", .summary = "ef^2 / (ep+nf)", .formula = dstar},
    {.name = "tarantula", .summary = "(ef/F) / (ef/F + ep/P)", .formula = tarantula},
    {.name = "op2", .summary = "ef - ep/(P+1)", .formula = op2},
    {.name = "jaccard", .summary = "ef / (ef+nf+ep)", .formula = jaccard},
    {.name = "barinel", .summary = "ef / (ef+ep)", .formula = barinel},
    {.name = "ochiai2",
     .summary = "ef np / sqrt((ef+ep)(nf+np)(ef+nf)(ep+np))",
     .formula = ochiai2},
    {.name = "ample", .summary = "abs(ef/F - ep/P)", .formula = ample},
    {.name = "naish1", .summary = "-1 if nf > 0, else np", .formula = naish1},
    {.name = "naish2", .summary = "another name for op2", .formula = op2},
    {.name = "gp02", .summary = "2(ef + sqrt(np)) + sqrt(ep)", .formula = gp02},
    {.name = "gp03", .summary = "sqrt(abs(ef^2 - sqrt(ep)))", .formula = gp03},
    {.name = "gp13", .summary = "ef (1 + 1/(2ep+ef))", .formula = gp13},
    {.name = "gp19", .summary = "ef sqrt(abs(ep-ef+nf-np))", .formula = gp19},
    {.name = "wong1", .summary = "ef", .formula = wong1},
    {.name = "russell-rao", .summary = "ef / (ef+nf+ep+np)", .formula = russell_rao},
    {.name = "binary", .summary = "0 if nf > 0, else 1", .formula = binary},
    {0},
};

struct method method_of(const struct ranker *ranker) {
    return (struct method){.ranker = ranker, .power = ranker->formula == dstar ? DEFAULT_POWER : 0};
}

char *ranker_names(void) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct ranker *ranker = RANKERS; ranker->name; ranker++)
        g_ptr_array_add(names, (char *)ranker->name);
    return text_list(names, names->len);
}

bool method_parse(const char *name, struct method *method, GError **error) {
    for (const struct ranker *ranker = RANKERS; ranker->name; ranker++) {
        const char *rest = text_after(name, ranker->name);
        *method = method_of(ranker);
        if (rest && !*rest)
            return true;
        if (rest && method->power && text_read_uint(&rest, &method->power) && !*rest)
            return (method->power >= 1 && method->power <= MAX_POWER) ||
                   fail_as(error, ERROR_USAGE, "DStar's exponent must be from 1 to %d", MAX_POWER);
    }
    g_autofree char *known = ranker_names();
    return fail_as(error, ERROR_USAGE, "there is no ranker \"%s\"; there are %s", name, known);
}

char *method_name(const struct method *method) {
    if (method->power && method->power != DEFAULT_POWER)
        return g_strdup_printf("%s%u", method->ranker->name, method->power);
    return g_strdup(method->ranker->name);
}

bool method_equal(const struct method *first, const struct method *second) {
    return first->ranker == second->ranker && first->power == second->power;
}

double *method_score(const struct method *method, const Evidence *evidence) {
    size_t count = spectrum_line_count(evidence->spectrum);
    double *scores = g_new(double, count + 1);
    for (uint32_t element = 0; element < count; element++) {
        struct counts counts = evidence_counts(evidence, element);
        scores[element] = method->ranker->formula(&counts, method->power);
    }
    return scores;
}
