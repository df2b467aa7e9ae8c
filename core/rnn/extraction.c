// Clusters are fitted on the states of a random share of the samples, and the rest are assigned as
// they go by. So memory does not grow with the hidden states.
#include "rnn/extraction.h"

#include "rnn/kmeans.h"

enum {
    MOST_FITTED_FLOATS = 6 << 20
};

static const uint32_t CLUSTER_CHOICES[] = {2, 4, 6, 8, 10, 16};
static const double ENOUGH_FIDELITY = 0.99, WORTHWHILE_GAIN = 0.01;

void extraction_clear(Extraction *extraction) {
    for (size_t i = 0; extraction->courses && i < extraction->samples.all.count; i++)
        VEC_FREE(&extraction->courses[i].transitions);
    g_clear_pointer(&extraction->courses, g_free);
    samples_clear(&extraction->samples);
    automaton_clear(&extraction->automaton);
    VEC_FREE(&extraction->learned);
    VEC_FREE(&extraction->judged);
}

static void divide_samples(Extraction *extraction) {
    size_t for_training = 0;
    VEC_EACH(sample, &extraction->samples.all)
        for_training += sample->is_for_training;
    bool is_split = for_training > 0 && for_training < extraction->samples.all.count;
    extraction->learned.count = extraction->judged.count = 0;
    for (uint32_t i = 0; i < extraction->samples.all.count; i++) {
        const struct sample *sample = &extraction->samples.all.items[i];
        if (!is_split || sample->is_for_training)
            VEC_PUSH(&extraction->learned, i);
        if ((!is_split || !sample->is_for_training) && sample->label != NONE)
            VEC_PUSH(&extraction->judged, i);
    }
}

void extraction_settle(Extraction *extraction, uint32_t clusters) {
    divide_samples(extraction);
    automaton_clear(&extraction->automaton);
    extraction->automaton =
        automaton_learn(&extraction->samples, &extraction->learned, clusters, extraction->alpha);
    extraction->automaton.only_reaches = extraction->only_reaches;
    if (!extraction->courses)
        extraction->courses = g_new0(struct course, extraction->samples.all.count + 1);
    for (size_t i = 0; i < extraction->samples.all.count; i++)
        extraction->courses[i].prediction =
            automaton_follow(&extraction->automaton, &extraction->samples.all.items[i],
                             &extraction->courses[i].transitions);
}

struct kept_states {
    uint64_t lot; // the lowest ones stay
    uint32_t sample;
    Tensor states;
};

struct fitting {
    Samples *samples;
    uint32_t seed;
    GMutex lock;
    VEC(struct kept_states) kept;
    size_t floats;
    const Tensor *centroids;
};

static uint64_t lot_of(uint32_t sample, uint32_t seed) {
    return random_bits(&(struct random){(uint64_t)seed << 32 | sample});
}

static int compare_lots(const void *left, const void *right) {
    return ORDER(((const struct kept_states *)left)->lot, ((const struct kept_states *)right)->lot);
}

static void thin_out(struct fitting *fitting) {
    VEC_SORT(&fitting->kept, compare_lots);
    for (; fitting->kept.count > 1 && fitting->floats > MOST_FITTED_FLOATS; fitting->kept.count--) {
        fitting->floats -= tensor_size(&VEC_LAST(&fitting->kept)->states);
        g_free(VEC_LAST(&fitting->kept)->states.values);
    }
}

static void keep_states(uint32_t sample, const Tensor *states, void *context) {
    struct fitting *fitting = context;
    g_mutex_lock(&fitting->lock);
    VEC_PUSH(&fitting->kept,
             (struct kept_states){lot_of(sample, fitting->seed),
                                  sample,
                                  {states->rows, states->columns,
                                   g_memdup2(states->values, tensor_size(states) * sizeof(float)),
                                   NULL}});
    if ((fitting->floats += tensor_size(states)) > 2 * (size_t)MOST_FITTED_FLOATS)
        thin_out(fitting);
    g_mutex_unlock(&fitting->lock);
}

static void assign_states(uint32_t sample, const Tensor *states, void *context) {
    const struct fitting *fitting = context;
    index_vec *clusters = &fitting->samples->all.items[sample].clusters;
    g_free(clusters->items);
    *clusters = (index_vec){indices_new(states->rows), states->rows, states->rows};
    kmeans_assign(fitting->centroids, states, clusters->items);
}

// Each half of the samples judges an automaton from the other, or more clusters would always win.
static double fidelity_with(struct fitting *fitting, double alpha) {
    index_vec halves[2] = {0};
    VEC_EACH(kept, &fitting->kept) {
        assign_states(kept->sample, &kept->states, fitting);
        VEC_PUSH(&halves[(kept - fitting->kept.items) % 2], kept->sample);
    }
    g_auto(index_vec) taken = {0};
    double agreed = 0;
    for (int half = 0; half < 2; half++) {
        g_auto(Automaton) automaton = automaton_learn(fitting->samples, &halves[half],
                                                      (uint32_t)fitting->centroids->rows, alpha);
        VEC_EACH(number, &halves[!half])
            agreed += automaton_follow(&automaton, &fitting->samples->all.items[*number], &taken) ==
                      fitting->samples->all.items[*number].predicted;
    }
    VEC_FREE(&halves[0]);
    VEC_FREE(&halves[1]);
    return agreed / (double)fitting->kept.count;
}

static void fit_clusters(struct fitting *fitting, Tape *tape, uint32_t clusters, double alpha) {
    Tensor **parts = tape_alloc(tape, fitting->kept.count * sizeof *parts);
    for (size_t i = 0; i < fitting->kept.count; i++)
        parts[i] = &fitting->kept.items[i].states;
    const Tensor *points = nn_stack(tape, parts, fitting->kept.count);
    const Tensor *best = clusters ? kmeans(tape, points, clusters, fitting->seed) : NULL;
    double highest = -1;
    for (size_t i = 0; !clusters && i < G_N_ELEMENTS(CLUSTER_CHOICES) && highest < ENOUGH_FIDELITY;
         i++) {
        fitting->centroids = kmeans(tape, points, CLUSTER_CHOICES[i], fitting->seed);
        double fidelity = fidelity_with(fitting, alpha);
        if (fidelity > highest + WORTHWHILE_GAIN) {
            highest = fidelity;
            best = fitting->centroids;
        }
    }
    fitting->centroids = best;
}

// As many of the samples to learn from as their states have room for.
static index_vec choose_fitted(Extraction *extraction, size_t units, uint32_t seed) {
    divide_samples(extraction);
    random_shuffle(&(struct random){seed}, extraction->learned.items, extraction->learned.count);
    index_vec chosen = {0};
    for (size_t i = 0, floats = 0; i < extraction->learned.count && floats < MOST_FITTED_FLOATS;
         i++) {
        VEC_PUSH(&chosen, extraction->learned.items[i]);
        floats += units * extraction->samples.all.items[*VEC_LAST(&chosen)].tokens.count;
    }
    return chosen;
}

// Returns the other samples, which the network has yet to run.
static index_vec assign_kept(struct fitting *fitting) {
    g_autofree bool *is_kept = g_new0(bool, fitting->samples->all.count + 1);
    VEC_EACH(kept, &fitting->kept) {
        assign_states(kept->sample, &kept->states, fitting);
        is_kept[kept->sample] = true;
    }
    index_vec others = {0};
    for (uint32_t sample = 0; sample < fitting->samples->all.count; sample++)
        if (!is_kept[sample])
            VEC_PUSH(&others, sample);
    return others;
}

bool extraction_run(Extraction *extraction, struct state_source source, uint32_t clusters,
                    uint32_t seed, struct progress *progress, GError **error) {
    Samples *samples = &extraction->samples;
    struct fitting fitting = {.samples = samples, .seed = seed};
    g_auto(index_vec) listed =
        source.traces ? (index_vec){0}
                      : choose_fitted(extraction, source.classifier->head.weights->columns, seed);
    bool ok = source.traces
                  ? traces_read(samples, source.traces, keep_states, &fitting, progress, error)
                  : classifier_predict(source.classifier, samples, &listed, keep_states, &fitting,
                                       progress, error);
    g_autoptr(Tape) tape = tape_new(TAPE_PREDICT);
    if (ok) {
        progress_begin(progress, "Clustering the states", 0);
        thin_out(&fitting);
        fit_clusters(&fitting, tape, clusters, extraction->alpha);
        VEC_FREE(&listed);
        listed = assign_kept(&fitting);
        ok = source.traces
                 ? traces_read(samples, source.traces, assign_states, &fitting, progress, error)
                 : classifier_predict(source.classifier, samples, &listed, assign_states, &fitting,
                                      progress, error);
    }
    if (ok)
        extraction_settle(extraction, (uint32_t)fitting.centroids->rows);
    VEC_EACH(kept, &fitting.kept)
        g_free(kept->states.values);
    VEC_FREE(&fitting.kept);
    g_mutex_clear(&fitting.lock);
    return ok && (extraction->judged.count > 0 ||
                  fail(error, "no sample to judge has a label. Give labels to some."));
}
