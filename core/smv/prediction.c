#include "smv/prediction.h"

#include "smv/settling.h"

#include <math.h>

const char *const REFUTER_NAMES[] = {"search", "simulation", "legal", "network", NULL};
const char *const JUDGE_NAMES[] = {"default", "network", "negation", "majority"};
const char *const MEASURE_NAMES[] = {"accuracy", "precision", "recall", "f1", "auc"};

enum truth prediction_verdict(const struct forecast *prediction) {
    return prediction->ruling.verdict || isnan(prediction->chance) ? prediction->ruling.verdict
           : prediction->chance > 0.5                              ? TRUTH_FALSE
                                                                   : TRUTH_TRUE;
}

void predictions_free(struct forecast *predictions, size_t count) {
    for (size_t i = 0; predictions && i < count; i++)
        ruling_clear(&predictions[i].ruling);
    g_free(predictions);
}

static bool load_networks(const struct predicting *predicting, GError **error) {
    return predicting->predictor->tape ||
           predictor_load(predicting->predictor, predicting->folder, error);
}

static struct ruling refute(Search *search, const struct spec *spec, enum refuter refuter,
                            const struct predicting *predicting) {
    Budget budget = budget_of_time(predicting->seconds, predicting->progress);
    return refuter <= BY_SIMULATION ? search_rule(search, spec, &budget)
                                    : predictor_refute(predicting->predictor, search, spec,
                                                       refuter == BY_LEGAL_STEPS, &budget);
}

struct forecast *design_predict(const Design *design, const struct predicting *predicting,
                                GError **error) {
    enum refuter refuter = predicting->refuter;
    struct forecast *predictions = g_new0(struct forecast, design->specs.count + 1);
    g_auto(Search) search = search_new(design, predicting->seed, refuter != BY_SEARCH);
    g_autofree char *text = NULL;
    bool ok = true;
    progress_begin(predicting->progress, "Predicting", design->specs.count);
    for (size_t i = 0; ok && i < design->specs.count; i++) {
        const struct spec *spec = &design->specs.items[i];
        struct forecast *prediction = &predictions[i];
        prediction->chance = NAN;
        if (refuter <= BY_SIMULATION)
            prediction->ruling = refute(&search, spec, refuter, predicting);
        prediction->states =
            search.space && space_is_whole(search.space) ? search.space->states.count : 0;
        bool asks = refuter > BY_SIMULATION ||
                    (!prediction->ruling.verdict && predictor_is_saved(predicting->folder));
        ok = search_check(&search, error) && progress_advance(predicting->progress, 1, error) &&
             (!asks || load_networks(predicting, error));
        if (!ok || !asks)
            continue;
        g_autofree char *formula = spec_text(design, spec, false);
        text = text ? text : design_text(design);
        prediction->chance = predictor_judge(predicting->predictor, text, formula);
        if (refuter > BY_SIMULATION && prediction->chance > 0.5)
            prediction->ruling = refute(&search, spec, refuter, predicting);
    }
    if (!ok)
        predictions_free(predictions, design->specs.count);
    return ok ? predictions : NULL;
}

// Each judge's chances, for the true rows and for the false ones.
typedef VEC(double) chance_vec;

static bool score_row(const struct example *example, const struct predicting *predicting,
                      double *chances, struct scorecard *card, GError **error) {
    g_autoptr(Design) design = design_new(example->family, example->design, error);
    if (!design || !design_add_spec(design, example->spec, error))
        return false;
    chances[JUDGE_DEFAULT] = chances[JUDGE_NETWORK] =
        predictor_judge(predicting->predictor, example->design, example->spec);
    chances[JUDGE_NEGATION] = is_negation(example->spec);
    card->refutable += *example->counterexample != '\0';
    for (enum refuter refuter = BY_SEARCH;
         refuter < (*example->counterexample ? REFUTER_COUNT : BY_SIMULATION); refuter++) {
        g_auto(Search) search = search_new(design, predicting->seed, refuter != BY_SEARCH);
        int64_t started = g_get_monotonic_time();
        struct ruling ruling = refute(&search, VEC_LAST(&design->specs), refuter, predicting);
        bool is_in_time =
            (double)(g_get_monotonic_time() - started) <= predicting->seconds * G_USEC_PER_SEC;
        card->refuted[refuter] +=
            *example->counterexample && ruling.outcome == OUTCOME_CONFIRMED && is_in_time;
        if (refuter == BY_SEARCH && ruling.verdict)
            chances[JUDGE_DEFAULT] = ruling.verdict == TRUTH_FALSE;
        ruling_clear(&ruling);
    }
    return true;
}

static void grade(struct scorecard *card, enum judge judge, const chance_vec *by_truth) {
    double called_false[2] = {0};
    for (int is_false = 0; is_false < 2; is_false++)
        VEC_EACH(chance, &by_truth[is_false])
            called_false[is_false] += *chance > 0.5;
    double falses = (double)by_truth[true].count;
    card->measures[judge][MEASURE_ACCURACY] =
        (called_false[true] + (double)by_truth[false].count - called_false[false]) /
        (double)MAX(card->rows, 1);
    card->measures[judge][MEASURE_PRECISION] =
        called_false[true] / MAX(called_false[true] + called_false[false], 1);
    card->measures[judge][MEASURE_RECALL] = called_false[true] / MAX(falses, 1);
    card->measures[judge][MEASURE_F1] =
        2 * called_false[true] / MAX(called_false[true] + called_false[false] + falses, 1);
    double wins = 0;
    VEC_EACH(positive, &by_truth[true])
        VEC_EACH(negative, &by_truth[false])
            wins += (ORDER(*positive, *negative) + 1) / 2.;
    card->measures[judge][MEASURE_AUC] = wins / MAX(falses * (double)by_truth[false].count, 1);
}

bool dataset_score(const Dataset *dataset, const char *glob, bool matching,
                   const struct predicting *predicting, struct scorecard *card, GError **error) {
    g_auto(index_vec) rows = {0};
    size_t falses = 0;
    VEC_EACH(example, &dataset->examples)
        if (example->is_held_out && example->origin <= ORIGIN_NEGATED &&
            (glob && g_pattern_match_simple(glob, example->family)) == matching) {
            VEC_PUSH(&rows, (uint32_t)(example - dataset->examples.items));
            falses += example->is_false;
        }
    *card = (struct scorecard){.rows = rows.count};
    chance_vec chances[JUDGE_COUNT][2] = {0};
    bool ok = load_networks(predicting, error);
    progress_begin(predicting->progress, "Scoring", rows.count);
    for (size_t i = 0; ok && i < rows.count; i++) {
        const struct example *example = &dataset->examples.items[rows.items[i]];
        double row[JUDGE_COUNT] = {[JUDGE_MAJORITY] = 2 * falses > rows.count};
        ok = score_row(example, predicting, row, card, error) &&
             progress_advance(predicting->progress, 1, error);
        for (int judge = 0; judge < JUDGE_COUNT; judge++)
            VEC_PUSH(&chances[judge][example->is_false], row[judge]);
    }
    for (enum judge judge = JUDGE_DEFAULT; judge < JUDGE_COUNT; judge++) {
        grade(card, judge, chances[judge]);
        VEC_FREE(&chances[judge][false]);
        VEC_FREE(&chances[judge][true]);
    }
    return ok;
}
