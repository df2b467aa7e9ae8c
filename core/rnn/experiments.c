#include "rnn/experiments.h"

#include <math.h>

const char *const METRIC_NAMES[METRIC_COUNT] = {"accuracy", "precision", "recall",
                                                "F1",       "MCC",       "AUC"};

static double share_of(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

// The chance that a positive sample is given a higher probability than a negative one.
static double area_under_curve(const Samples *samples, const index_vec *listed) {
    g_autofree double *chances = g_new0(double, samples->all.count + 1);
    VEC_EACH(number, listed)
        chances[*number] = samples->all.items[*number].positive;
    g_auto(index_vec) sorted = choose_highest(chances, listed, 100);
    double above[2] = {0};
    double pairs = 0;
    for (size_t first = 0, end = 0; first < sorted.count; first = end) {
        double tied[2] = {0};
        for (; end < sorted.count && chances[sorted.items[end]] == chances[sorted.items[first]];
             end++)
            tied[samples->all.items[sorted.items[end]].label == 1]++;
        pairs += tied[0] * (above[1] + tied[1] / 2);
        above[0] += tied[0];
        above[1] += tied[1];
    }
    return share_of(pairs, above[0] * above[1]);
}

static void add_metrics(struct metrics *sums, const Samples *samples, const index_vec *listed,
                        double weight) {
    double n[2][2] = {{0}}; // by label and prediction
    double right = 0;
    VEC_EACH(number, listed) {
        const struct sample *sample = &samples->all.items[*number];
        n[sample->label == 1][sample->predicted == 1]++;
        right += sample->label == sample->predicted;
    }
    double values[METRIC_COUNT] = {share_of(right, (double)listed->count),
                                   share_of(n[1][1], n[1][1] + n[0][1]),
                                   share_of(n[1][1], n[1][1] + n[1][0]),
                                   share_of(2 * n[1][1], 2 * n[1][1] + n[0][1] + n[1][0]),
                                   share_of(n[1][1] * n[0][0] - n[0][1] * n[1][0],
                                            sqrt((n[1][1] + n[0][1]) * (n[1][1] + n[1][0]) *
                                                 (n[0][0] + n[0][1]) * (n[0][0] + n[1][0]))),
                                   area_under_curve(samples, listed)};
    for (size_t i = 0; i < METRIC_COUNT; i++)
        sums->values[i] += weight * values[i];
}

static index_vec choose_at_random(const index_vec *listed, size_t count, struct random *random) {
    index_vec chosen = {g_memdup2(listed->items, listed->count * sizeof *listed->items), count,
                        listed->count};
    random_shuffle(random, chosen.items, listed->count);
    return chosen;
}

static void measure_selectors(struct experiments *results, const Extraction *extraction) {
    results->error_share = 1 - diagnose(extraction, &extraction->judged).network_accuracy;
    for (enum selector selector = 0; selector < SELECTOR_COUNT; selector++) {
        g_autofree double *scores = score_samples(extraction, selector);
        g_auto(index_vec) chosen = choose_highest(scores, &extraction->judged, 10);
        results->selected_error_shares[selector] =
            chosen.count ? 1 - diagnose(extraction, &chosen).network_accuracy : 0;
    }
}

// It overwrites the samples' predictions, which the next extraction puts back.
static bool retrain(struct metrics *sums, Extraction *extraction, const struct training *training,
                    const index_vec *labelled, index_vec *added, struct progress *progress,
                    GError **error) {
    VEC_EACH(number, labelled)
        VEC_PUSH(added, *number);
    g_auto(Classifier) classifier = {0};
    bool ok =
        classifier_train(&classifier, training, &extraction->samples, added, progress, error) &&
        classifier_predict(&classifier, &extraction->samples, &extraction->judged, NULL, NULL,
                           progress, error);
    add_metrics(sums, &extraction->samples, &extraction->judged, 1.0 / RETRAINED_COUNT);
    return ok;
}

static bool try_clustering(struct experiments *results, size_t number, Extraction *extraction,
                           const struct training *training, struct random *random,
                           struct progress *progress, GError **error) {
    const Samples *samples = &extraction->samples;
    results->diagnoses[number] = diagnose(extraction, &extraction->judged);
    g_auto(index_vec) labelled = {0};
    g_autofree double *visits = g_new0(double, samples->all.count + 1);
    double total = 0;
    VEC_EACH(sample, &extraction->learned)
        if (samples->all.items[*sample].label != NONE) {
            VEC_PUSH(&labelled, *sample);
            total += visits[*sample] =
                count_visits(extraction, *sample, results->diagnoses[number].state);
        }
    for (size_t i = 0; i < THETA_COUNT; i++) {
        g_auto(index_vec) selected = choose_highest(visits, &labelled, 10.0 * (double)(i + 1));
        g_auto(index_vec) drawn = choose_at_random(&labelled, selected.count, random);
        add_metrics(&results->selection[i].selected, samples, &selected, 1.0 / CLUSTERING_COUNT);
        add_metrics(&results->selection[i].random, samples, &drawn, 1.0 / CLUSTERING_COUNT);
    }
    if (!training || number >= RETRAINED_COUNT)
        return true;
    g_auto(index_vec) frequent = {0};
    VEC_EACH(sample, &labelled)
        if (visits[*sample] >= total / (double)labelled.count)
            VEC_PUSH(&frequent, *sample);
    g_auto(index_vec) drawn = choose_at_random(&labelled, frequent.count, random);
    return retrain(&results->retraining.selected, extraction, training, &labelled, &frequent,
                   progress, error) &&
           retrain(&results->retraining.random, extraction, training, &labelled, &drawn, progress,
                   error);
}

bool experiments_run(struct experiments *results, Extraction *extraction,
                     struct state_source source, const struct training *training, uint32_t seed,
                     struct progress *progress, GError **error) {
    *results = (struct experiments){.has_retrained = training != NULL};
    measure_selectors(results, extraction);
    struct random random = {seed};
    extraction->only_reaches = true;
    for (uint32_t i = 0; i < CLUSTERING_COUNT; i++) {
        if (source.traces) {
            extraction_clear(extraction);
            extraction->samples = (Samples){0};
        }
        if (!extraction_run(extraction, source, 2 * (i + 1), seed, progress, error) ||
            !try_clustering(results, i, extraction, training, &random, progress, error))
            return false;
    }
    return true;
}
