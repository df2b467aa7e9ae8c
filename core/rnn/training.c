#include "base/stream.h"
#include "base/text.h"
#include "rnn/classifier.h"

#include <math.h>
#include <stdio.h>

enum {
    BATCH = 64,
    BATCHES_IN_A_BUCKET = 8, // sorted by length together, so that few steps have few rows
    WORD_WIDTH = 128,
    CHARACTER_WIDTH = 32,
    WIDEST_VECTOR = 4096,
};

static const float RATE = 0.003F;

// A word that is seen once stays unknown, which teaches the network what to do with new ones.
static void choose_vocabulary(Classifier *classifier, const Samples *samples,
                              const index_vec *listed, bool keeps_all) {
    g_autofree uint32_t *counts = g_new0(uint32_t, samples->words.strings.count + 1);
    VEC_EACH(number, listed)
        VEC_EACH(token, &samples->all.items[*number].tokens)
            counts[*token]++;
    names_add(&classifier->vocabulary, "<unk>");
    for (size_t word = 0; word < samples->words.strings.count; word++)
        if (keeps_all || counts[word] > 1)
            names_add(&classifier->vocabulary, samples->words.strings.items[word]);
}

// One entry of a word2vec file, after its word.
static bool read_vector(FILE *file, bool is_binary, float *vector, size_t width) {
    bool ok =
        !is_binary || (getc(file) == ' ' && fread(vector, sizeof *vector, width, file) == width);
    for (size_t i = 0; ok && i < width; i++)
        ok = (is_binary || fscanf(file, "%f", &vector[i]) == 1) && isfinite(vector[i]);
    return ok;
}

static bool read_word_vectors(Classifier *classifier, const char *path, GError **error) {
    FILE *file = fopen(path, "re");
    size_t count = 0;
    size_t width = 0;
    bool ok =
        file && fscanf(file, "%zu %zu", &count, &width) == 2 && width > 0 && width <= WIDEST_VECTOR;
    if (ok)
        classifier->embedding = model_add(&classifier->model, classifier->vocabulary.strings.count,
                                          width, 0, 0.1F, "embedding.weight");
    float vector[WIDEST_VECTOR];
    char word[1000];
    for (size_t i = 0; ok && i < count; i++) {
        ok = fscanf(file, "%999s", word) == 1 &&
             read_vector(file, g_str_has_suffix(path, ".bin"), vector, width);
        if (ok && names_find(&classifier->vocabulary, word) != NONE)
            memcpy(tensor_row(classifier->embedding, names_find(&classifier->vocabulary, word)),
                   vector, width * sizeof *vector);
    }
    if (file)
        fclose(file);
    return ok || fail(error,
                      "%s: cannot be read as word2vec: a line \"COUNT WIDTH\", then the vectors, "
                      "in binary if its name ends in .bin.",
                      path);
}

static bool build(Classifier *classifier, const struct training *training, const Samples *samples,
                  const index_vec *listed, GError **error) {
    *classifier =
        (Classifier){.model.random = {training->seed}, .by_character = samples->by_character};
    choose_vocabulary(classifier, samples, listed, training->word_vectors);
    if (!training->word_vectors)
        classifier->embedding = model_add(&classifier->model, classifier->vocabulary.strings.count,
                                          samples->by_character ? CHARACTER_WIDTH : WORD_WIDTH, 0,
                                          samples->by_character ? 1 : 0.1F, "embedding.weight");
    else if (!read_word_vectors(classifier, training->word_vectors, error))
        return false;
    for (uint32_t depth = 0; depth < training->layers; depth++) {
        g_autofree char *suffix = g_strdup_printf("l%u", depth);
        VEC_PUSH(&classifier->layers,
                 recurrent_new(&classifier->model, training->cell, "rnn.", suffix,
                               depth ? training->units : classifier->embedding->columns,
                               training->units));
    }
    classifier->head =
        dense_new(&classifier->model, "head", training->units, MAX(samples->classes, 2));
    return true;
}

bool classifier_train(Classifier *classifier, const struct training *training,
                      const Samples *samples, const index_vec *listed, struct progress *progress,
                      GError **error) {
    g_autofree uint32_t *ids = build(classifier, training, samples, listed, error)
                                   ? classifier_look_up(classifier, samples, error)
                                   : NULL;
    if (!ids)
        return false;
    Model *model = &classifier->model;
    g_autofree uint32_t *order = g_memdup2(listed->items, listed->count * sizeof *order);
    g_auto(index_vec) firsts = {0};
    for (uint32_t first = 0; first < listed->count; first += BATCH)
        VEC_PUSH(&firsts, first);
    size_t steps = firsts.count * training->epochs;
    g_autoptr(Tape) tape = tape_new(TAPE_LEARN);
    progress_begin(progress, "Training the network", steps);
    while (model->steps < steps) {
        random_shuffle(&model->random, order, listed->count);
        random_shuffle(&model->random, firsts.items, firsts.count);
        for (size_t first = 0, size = (size_t)BATCH * BATCHES_IN_A_BUCKET; first < listed->count;
             first += size)
            sort_by_length(samples, order + first, MIN(size, listed->count - first));
        VEC_EACH(first, &firsts) {
            if (!progress_advance(progress, 1, error))
                return false;
            uint32_t labels[BATCH];
            size_t count = MIN(BATCH, listed->count - *first);
            for (size_t i = 0; i < count; i++)
                labels[i] = samples->all.items[order[*first + i]].label;
            tape_reset(tape, TAPE_LEARN);
            tape_backward(tape, nn_class_loss(tape,
                                              classifier_run(classifier, tape, samples, ids,
                                                             order + *first, count, &model->random)
                                                  .logits,
                                              labels));
            model_step(model,
                       (struct adam){.rate = RATE * (1 - (float)model->steps / (float)steps)});
        }
    }
    return true;
}
