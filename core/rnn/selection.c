#include "rnn/selection.h"

#include "base/parallel.h"
#include "rank/formulas.h"

#include <math.h>

enum {
    FOLDS = 5,
    FEATURES = 4,
    FIT_STEPS = 150,
    STATE_BITS = 16,
};

const char *const SELECTOR_NAMES[] = {"blend", "visits", "ngram", "confidence", NULL};

// The samples that have a thing, by class or by verdict.
struct tally {
    uint64_t key;
    uint32_t last; // the sample that it last counted, plus 1
    uint32_t counts[2];
};

static GHashTable *tallies_new(void) {
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
}

static struct tally *tally_of(GHashTable *tallies, uint64_t key) {
    key = bits_mix(key);
    struct tally *tally = g_hash_table_lookup(tallies, &key);
    if (!tally) {
        tally = g_memdup2(&(struct tally){.key = key}, sizeof *tally);
        g_hash_table_add(tallies, tally);
    }
    return tally;
}

static void count_once(GHashTable *tallies, uint64_t key, uint32_t sample, bool side) {
    struct tally *tally = tally_of(tallies, key);
    tally->counts[side] += tally->last != sample + 1;
    tally->last = sample + 1;
}

static double suspicion(GHashTable *tallies, uint64_t key, double failing) {
    const struct tally *tally = tally_of(tallies, key);
    return ochiai(&(struct counts){.ef = tally->counts[1],
                                   .ep = tally->counts[0],
                                   .nf = failing - tally->counts[1]},
                  0);
}

struct diagnosis diagnose(const Extraction *extraction, const index_vec *judged) {
    struct diagnosis found = {0};
    g_autoptr(GHashTable) tallies = tallies_new();
    double failing = 0;
    VEC_EACH(number, judged) {
        const struct sample *sample = &extraction->samples.all.items[*number];
        const struct course *course = &extraction->courses[*number];
        failing += extraction_fails(extraction, *number);
        found.network_accuracy += sample->predicted == sample->label;
        found.fidelity += sample->predicted == course->prediction;
        found.unspecified += course->transitions.count <= sample->clusters.count;
        VEC_EACH(transition, &course->transitions)
            count_once(tallies, *transition, *number, extraction_fails(extraction, *number));
    }
    found.network_accuracy /= (double)MAX(judged->count, 1);
    found.fidelity /= (double)MAX(judged->count, 1);
    found.accuracy = 1 - failing / (double)MAX(judged->count, 1);
    double best = 0;
    double second = 0;
    VEC_EACH(state, &extraction->automaton.states) {
        double sum = 0;
        for (uint32_t transition = state->first; transition < state->end; transition++)
            sum += suspicion(tallies, transition, failing);
        found.state =
            sum > best ? (uint32_t)(state - extraction->automaton.states.items) : found.state;
        second = fmax(second, fmin(sum, best));
        best = fmax(best, sum);
    }
    found.concentration = best > 0 ? (best - second) / best : 0;
    return found;
}

uint32_t count_visits(const Extraction *extraction, uint32_t sample, uint32_t state) {
    uint32_t visits = 0;
    for (size_t steps = 0; steps <= extraction->courses[sample].transitions.count; steps++)
        visits += course_state(extraction, sample, steps) == state;
    return visits;
}

uint64_t gram_at(const Extraction *extraction, uint32_t sample, size_t steps) {
    uint64_t gram = 0;
    for (size_t i = 0; i < GRAM_LENGTH &&
                       steps + GRAM_LENGTH <= extraction->courses[sample].transitions.count + 1;
         i++)
        gram = gram << STATE_BITS | (course_state(extraction, sample, steps + i) + 1);
    return gram;
}

// Scattered, since a file's samples often come in a repeating order.
static uint32_t fold_of(uint32_t sample) {
    return (uint32_t)(bits_mix(sample) % FOLDS);
}

// What the samples outside one fold say.
struct fold {
    const Extraction *extraction;
    uint32_t number;
    index_vec judged;
    double failing;
    uint32_t state;
    GHashTable *grams, *phrases;
};

// Each word, and each pair of neighbours.
static uint64_t phrase_at(const struct sample *sample, size_t index) {
    size_t at = index / 2;
    return (uint64_t)(index % 2 && at > 0 ? sample->tokens.items[at - 1] + 1 : 0) << 24 ^
           sample->tokens.items[at];
}

static uint64_t in_class(uint64_t phrase, uint32_t class) {
    return phrase ^ (uint64_t)(class + 1) << 52;
}

static void learn_fold(struct fold *fold, bool with_phrases) {
    const Extraction *extraction = fold->extraction;
    VEC_EACH(number, &extraction->judged) {
        if (fold_of(*number) == fold->number)
            continue;
        VEC_PUSH(&fold->judged, *number);
        fold->failing += extraction_fails(extraction, *number);
        for (size_t steps = 0; gram_at(extraction, *number, steps); steps++)
            count_once(fold->grams, gram_at(extraction, *number, steps), *number,
                       extraction_fails(extraction, *number));
    }
    fold->state = diagnose(extraction, &fold->judged).state;
    for (uint32_t number = 0; with_phrases && number < extraction->samples.all.count; number++) {
        const struct sample *sample = &extraction->samples.all.items[number];
        for (size_t i = 0; fold_of(number) != fold->number && sample->label != NONE &&
                           i < 2 * sample->tokens.count;
             i++) {
            count_once(fold->phrases, phrase_at(sample, i), number, 0);
            count_once(fold->phrases, in_class(phrase_at(sample, i), sample->label), number, 0);
        }
    }
}

// PAFL's average n-gram suspiciousness, but for its constant divisor.
static double gram_score(const struct fold *fold, uint32_t sample) {
    double sum = 0;
    size_t steps = 0;
    for (; gram_at(fold->extraction, sample, steps); steps++)
        sum += suspicion(fold->grams, gram_at(fold->extraction, sample, steps), fold->failing);
    return sum / (double)MAX(steps, 1);
}

// How strongly other samples' labels say, by naive Bayes, that its phrases belong to another class
// than the predicted one.
static double dissent(const struct fold *fold, uint32_t number) {
    const struct sample *sample = &fold->extraction->samples.all.items[number];
    bool is_counted = fold_of(number) != fold->number && sample->label != NONE;
    double others = MAX(fold->extraction->samples.classes, 2) - 1;
    double sum = 0;
    for (size_t i = 0; i < 2 * sample->tokens.count; i++) {
        double all = tally_of(fold->phrases, phrase_at(sample, i))->counts[0] - is_counted;
        double agreeing =
            tally_of(fold->phrases, in_class(phrase_at(sample, i), sample->predicted))->counts[0] -
            (is_counted && sample->label == sample->predicted);
        sum += log(((all - agreeing) / others + 1) / (agreeing + 1));
    }
    return sum / sqrt((double)sample->tokens.count + 1);
}

static void describe(const struct fold *fold, uint32_t number, float *features) {
    const Extraction *extraction = fold->extraction;
    const struct sample *sample = &extraction->samples.all.items[number];
    const struct automaton_state *last = &extraction->automaton.states.items[course_state(
        extraction, number,
        MIN(sample->clusters.count, extraction->courses[number].transitions.count))];
    features[0] = logf(1.0001F - sample->confidence) - logf(sample->confidence + 0.0001F);
    features[1] = (float)gram_score(fold, number) * 10;
    features[2] =
        (float)(last->prediction == sample->predicted ? 1 - last->certainty : last->certainty) * 3;
    features[3] = (float)dissent(fold, number);
    features[0] = sample->confidence > 0 ? features[0] : 0;
}

// A logistic regression of the network's errors.
static void blend(const struct fold *fold, double *scores) {
    const Samples *samples = &fold->extraction->samples;
    g_autoptr(Tape) kept = tape_new(TAPE_PREDICT);
    Tensor *features = tape_tensor(kept, fold->judged.count, FEATURES);
    Tensor *errors = tape_tensor(kept, fold->judged.count, 1);
    for (size_t i = 0; i < fold->judged.count; i++) {
        describe(fold, fold->judged.items[i], tensor_row(features, i));
        const struct sample *sample = &samples->all.items[fold->judged.items[i]];
        errors->values[i] = (float)(sample->predicted != sample->label);
    }
    g_auto(Model) model = {0};
    struct dense dense = {model_add(&model, 1, FEATURES, 0.2F, 0, "weights"),
                          model_add(&model, 1, 1, 0, 0, "bias")};
    g_autoptr(Tape) tape = tape_new(TAPE_LEARN);
    while (model.steps < FIT_STEPS) {
        tape_reset(tape, TAPE_LEARN);
        tape_backward(tape, nn_binary_loss(tape, dense_apply(tape, &dense, features), errors));
        model_step(&model, (struct adam){.rate = 0.1F * (1 - (float)model.steps / FIT_STEPS)});
    }
    for (uint32_t number = 0; number < samples->all.count; number++) {
        if (fold_of(number) != fold->number)
            continue;
        float own[FEATURES];
        describe(fold, number, own);
        tape_reset(tape, TAPE_PREDICT);
        scores[number] = dense_apply(tape, &dense, tape_view(tape, 1, FEATURES, own))->values[0];
    }
}

struct scoring {
    const Extraction *extraction;
    enum selector selector;
    double *scores;
};

static void score_fold(size_t number, void *context) {
    const struct scoring *scoring = context;
    const Extraction *extraction = scoring->extraction;
    g_autoptr(GHashTable) grams = tallies_new();
    g_autoptr(GHashTable) phrases = tallies_new();
    struct fold fold = {extraction, (uint32_t)number, .grams = grams, .phrases = phrases};
    learn_fold(&fold, scoring->selector == SELECT_BLEND);
    if (scoring->selector == SELECT_BLEND)
        blend(&fold, scoring->scores);
    for (uint32_t i = 0; scoring->selector != SELECT_BLEND && i < extraction->samples.all.count;
         i++)
        if (fold_of(i) == fold.number)
            scoring->scores[i] = scoring->selector == SELECT_VISITS
                                     ? count_visits(extraction, i, fold.state)
                                 : scoring->selector == SELECT_NGRAMS
                                     ? gram_score(&fold, i)
                                     : 1 - extraction->samples.all.items[i].confidence;
    VEC_FREE(&fold.judged);
}

double *score_samples(const Extraction *extraction, enum selector selector) {
    struct scoring scoring = {extraction, selector,
                              g_new0(double, extraction->samples.all.count + 1)};
    parallel_for(FOLDS, score_fold, &scoring);
    return scoring.scores;
}

static int compare_scores(const void *left, const void *right, void *scores) {
    return ORDER(((const double *)scores)[*(const uint32_t *)right],
                 ((const double *)scores)[*(const uint32_t *)left]);
}

index_vec choose_highest(const double *scores, const index_vec *listed, double percent) {
    index_vec chosen = {g_memdup2(listed->items, listed->count * sizeof *listed->items),
                        (size_t)((double)listed->count * percent / 100), listed->count};
    g_qsort_with_data(chosen.items, (int)listed->count, sizeof *chosen.items, compare_scores,
                      (void *)scores);
    return chosen;
}
