#include "rank/ranker.h"

#include "base/text.h"
#include "rank/combined.h"
#include "rank/explainer.h"
#include "rank/neural.h"
#include "rank/ranking.h"
#include "rank/slice.h"

// Four billion failing tests to this power are still a finite double.
enum {
    DEFAULT_POWER = 2,
    MAX_POWER = 30
};

static const struct ranker WITHOUT_BLAME = {
    .name = "combined", .scorer = quick_combined_scores, .add_reasons = quick_combined_reasons};

const struct ranker RANKERS[] = {
    {.name = "combined",
     .summary = "all the evidence at hand, weighed",
     .scorer = combined_scores,
     .quicker = &WITHOUT_BLAME,
     .add_reasons = combined_reasons},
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
    {.name = "slice",
     .summary = "Ochiai, with the failure's backward slice first",
     .scorer = slice_scores},
    {.name = "gefl",
     .summary = "formula scores, and their influence along the explained edges",
     .scorer = gefl_scores},
    {.name = "gat",
     .summary = "a graph attention network on the execution graph",
     .scorer = gat_scores},
    {.name = "mlp", .summary = "a perceptron that learns the verdicts", .scorer = mlp_scores},
    {.name = "cnn", .summary = "a convolutional network, likewise", .scorer = cnn_scores},
    {.name = "bilstm", .summary = "a bidirectional LSTM, likewise", .scorer = bilstm_scores},
    {0},
};

struct method method_of(const struct ranker *ranker) {
    return (struct method){.ranker = ranker,
                           .power = ranker->formula == dstar ? DEFAULT_POWER : 0,
                           .augmenter = NO_AUGMENTER};
}

struct method method_augmented(const struct method *method, const struct augmenter *augmenter) {
    return (struct method){method->ranker, method->power, augmenter};
}

char *ranker_names(void) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct ranker *ranker = RANKERS; ranker->name; ranker++)
        g_ptr_array_add(names, (char *)ranker->name);
    return text_list(names, names->len);
}

static bool parse_ranker(const char *name, struct method *method, GError **error) {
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

bool method_parse(const char *name, struct method *method, GError **error) {
    const char *plus = strchrnul(name, '+');
    g_autofree char *ranker = g_strndup(name, (size_t)(plus - name));
    return parse_ranker(ranker, method, error) &&
           (!*plus || (method->augmenter = augmenter_named(plus + 1, error)));
}

char *method_name(const struct method *method) {
    g_autofree char *ranker = method_ranker_name(method);
    return g_strconcat(ranker, method->augmenter == NO_AUGMENTER ? NULL : "+",
                       method->augmenter->name, NULL);
}

char *method_ranker_name(const struct method *method) {
    if (method->power && method->power != DEFAULT_POWER)
        return g_strdup_printf("%s%u", method->ranker->name, method->power);
    return g_strdup(method->ranker->name);
}

bool method_equal(const struct method *first, const struct method *second) {
    return first->ranker == second->ranker && first->power == second->power &&
           first->augmenter == second->augmenter;
}

double *method_score(const struct method *method, const Evidence *evidence,
                     struct progress *progress, GError **error) {
    if (method->ranker->scorer)
        return method->ranker->scorer(evidence, progress, error);
    size_t count = spectrum_line_count(evidence->spectrum);
    double *scores = g_new(double, count + 1);
    for (uint32_t element = 0; element < count; element++) {
        struct counts counts = evidence_counts(evidence, element);
        scores[element] = method->ranker->formula(&counts, method->power);
    }
    return scores;
}

double *usual_scores(const Evidence *evidence) {
    struct method usual = method_of(FIRST_FORMULA);
    return method_score(&usual, evidence, NULL, NULL);
}

index_vec most_suspicious(const Evidence *evidence, const index_vec *lines, size_t most) {
    g_autofree double *scores = usual_scores(evidence);
    g_autoptr(Ranking) ranking = ranking_new(evidence->spectrum, scores, lines, LEVEL_LINE);
    index_vec chosen = {0};
    VEC_EACH(line, lines)
        if (evidence->ef[*line] > 0 && ranking->positions[*line] < most)
            VEC_PUSH(&chosen, *line);
    return chosen;
}
