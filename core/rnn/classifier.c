#include "rnn/classifier.h"

#include "base/parallel.h"

enum {
    BATCH_TOKENS = 2048 // at a time, which bounds the memory of a prediction
};

static const float DROPOUT = 0.5F;

void classifier_clear(Classifier *classifier) {
    model_clear(&classifier->model);
    names_clear(&classifier->vocabulary);
    VEC_FREE(&classifier->layers);
}

uint32_t *classifier_look_up(const Classifier *classifier, const Samples *samples, GError **error) {
    uint32_t unknown = NONE;
    for (const char *const *name = (const char *[]){"<unk>", "<UNK>", "[UNK]", "<oov>", NULL};
         *name; name++)
        unknown = MIN(unknown, names_find(&classifier->vocabulary, *name));
    g_autofree uint32_t *ids = indices_new(samples->words.strings.count);
    for (size_t i = 0; i < samples->words.strings.count; i++) {
        uint32_t id = names_find(&classifier->vocabulary, samples->words.strings.items[i]);
        if ((ids[i] = id == NONE ? unknown : id) == NONE) {
            fail(error,
                 "the vocabulary has neither \"%s\" nor <unk>. Split the text as in training; see "
                 "--tokens.",
                 samples->words.strings.items[i]);
            return NULL;
        }
    }
    return g_steal_pointer(&ids);
}

static int compare_lengths(const void *left, const void *right, void *samples) {
    const struct sample *all = ((const Samples *)samples)->all.items;
    return ORDER(all[*(const uint32_t *)right].tokens.count,
                 all[*(const uint32_t *)left].tokens.count);
}

void sort_by_length(const Samples *samples, uint32_t *numbers, size_t count) {
    g_qsort_with_data(numbers, (int)count, sizeof *numbers, compare_lengths, (void *)samples);
}

static Tensor *embed(const Classifier *classifier, Tape *tape, const uint32_t *ids, size_t count) {
    if (classifier->embedding)
        return nn_gather(tape, classifier->embedding, ids, count);
    Tensor *x = tape_filled(tape, count, classifier->layers.items[0].input.weights->columns, 0);
    for (size_t i = 0; i < count; i++)
        tensor_row(x, i)[ids[i]] = 1;
    return x;
}

struct pass classifier_run(const Classifier *classifier, Tape *tape, const Samples *samples,
                           const uint32_t *ids, const uint32_t *batch, size_t count,
                           struct random *random) {
    size_t steps = samples->all.items[batch[0]].tokens.count;
    uint32_t *sizes = tape_alloc(tape, steps * sizeof *sizes);
    uint32_t *tokens = tape_alloc(tape, steps * count * sizeof *tokens);
    uint32_t *lasts = tape_alloc(tape, count * sizeof *lasts);
    struct pass pass = {.starts = tape_alloc(tape, steps * sizeof *pass.starts)};
    uint32_t rows = 0;
    for (size_t step = 0; step < steps; step++) {
        pass.starts[step] = rows;
        for (size_t i = 0; i < count && step < samples->all.items[batch[i]].tokens.count; i++)
            tokens[lasts[i] = rows++] = ids[samples->all.items[batch[i]].tokens.items[step]];
        sizes[step] = rows - pass.starts[step];
    }
    pass.hidden = nn_dropout(tape, embed(classifier, tape, tokens, rows),
                             random && !classifier->by_character ? DROPOUT : 0, random);
    VEC_EACH(layer, &classifier->layers)
        pass.hidden = recurrent_apply(tape, layer, dense_apply(tape, &layer->input, pass.hidden),
                                      (struct packing){sizes, steps}, false);
    pass.logits = dense_apply(tape, &classifier->head, nn_gather(tape, pass.hidden, lasts, count));
    return pass;
}

struct predicting {
    const Classifier *classifier;
    Samples *samples;
    const uint32_t *ids, *order;
    index_vec starts; // of the batches in `order`, and then its end
    atomic_size_t next;
    states_seen *seen;
    void *context;
    struct progress *progress;
};

static void note_prediction(struct sample *sample, const float *chances, size_t classes) {
    sample->predicted = 0;
    for (uint32_t class = 1; class < classes; class ++)
        sample->predicted = chances[class] > chances[sample->predicted] ? class : sample->predicted;
    sample->confidence = chances[sample->predicted];
    sample->positive = chances[1];
}

static void predict_batches(size_t thread, void *context) {
    struct predicting *work = context;
    g_autoptr(Tape) tape = tape_new(TAPE_PREDICT);
    for (size_t number = work->next++;
         number + 1 < work->starts.count && progress_advance(work->progress, 1, NULL);
         number = work->next++) {
        const uint32_t *batch = work->order + work->starts.items[number];
        size_t count = work->starts.items[number + 1] - work->starts.items[number];
        tape_reset(tape, TAPE_PREDICT);
        struct pass pass =
            classifier_run(work->classifier, tape, work->samples, work->ids, batch, count, NULL);
        // A lone logit is that of class 1, against 0 for class 0.
        Tensor *both[] = {tape_filled(tape, count, 1, 0), pass.logits};
        const Tensor *chances =
            nn_softmax(tape, pass.logits->columns == 1 ? nn_join(tape, both, 2) : pass.logits);
        for (uint32_t i = 0; i < count; i++) {
            struct sample *sample = &work->samples->all.items[batch[i]];
            note_prediction(sample, tensor_row(chances, i), chances->columns);
            if (work->seen)
                work->seen(batch[i],
                           nn_gather(tape, nn_rows(tape, pass.hidden, i, pass.hidden->rows - i),
                                     pass.starts, sample->tokens.count),
                           work->context);
        }
    }
}

bool classifier_predict(const Classifier *classifier, Samples *samples, const index_vec *listed,
                        states_seen *seen, void *context, struct progress *progress,
                        GError **error) {
    size_t classes = MAX(classifier->head.weights->rows, 2);
    if (samples->classes > classes)
        return fail(
            error,
            "the samples have label %u, but the model has %zu classes. Number labels from 0.",
            samples->classes - 1, classes);
    samples->classes = (uint32_t)classes;
    g_autofree uint32_t *ids = classifier_look_up(classifier, samples, error);
    if (!ids || listed->count == 0)
        return ids != NULL;
    g_autofree uint32_t *order = g_memdup2(listed->items, listed->count * sizeof *order);
    sort_by_length(samples, order, listed->count);
    struct predicting work = {
        classifier, samples, ids, order, .seen = seen, .context = context, .progress = progress};
    for (uint32_t first = 0; first < listed->count;
         first += 1 + BATCH_TOKENS / samples->all.items[order[first]].tokens.count)
        VEC_PUSH(&work.starts, first);
    VEC_PUSH(&work.starts, (uint32_t)listed->count);
    progress_begin(progress, "Running the network", work.starts.count);
    parallel_for(parallel_width(), predict_batches, &work);
    VEC_FREE(&work.starts);
    return progress_advance(progress, 0, error);
}
