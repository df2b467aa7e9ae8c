// An embedding, stacked recurrent layers, and a linear head on the last hidden state.
#pragma once

#include "base/progress.h"
#include "nn/recurrent.h"
#include "rnn/samples.h"

typedef struct classifier {
    Model model;
    Names vocabulary;
    Tensor *embedding; // NULL for one-hot inputs
    VEC(struct recurrent) layers;
    struct dense head;
    bool by_character;
} Classifier;

void classifier_clear(Classifier *classifier);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Classifier, classifier_clear)

// From a PyTorch state dict, and a vocabulary of a token a line or in JSON.
bool classifier_load(Classifier *classifier, const char *weights, const char *vocabulary,
                     bool has_relu, GError **error);
bool classifier_save(const Classifier *classifier, const char *weights, const char *vocabulary,
                     GError **error);

// For each of the samples' words, its number in the vocabulary.
uint32_t *classifier_look_up(const Classifier *classifier, const Samples *samples, GError **error);

// Puts the longest first, as a batch needs them.
void sort_by_length(const Samples *samples, uint32_t *numbers, size_t count);

struct pass {
    Tensor *logits; // a row for each sample of the batch
    Tensor *hidden; // of the top layer; sample i's after token t is row starts[t] + i
    uint32_t *starts;
};

// `random` is for dropout, and may be NULL.
struct pass classifier_run(const Classifier *classifier, Tape *tape, const Samples *samples,
                           const uint32_t *ids, const uint32_t *batch, size_t count,
                           struct random *random);

// Sees a sample's hidden states, a row for each token. Several threads may call it.
typedef void states_seen(uint32_t sample, const Tensor *states, void *context);

// Predicts the samples that are listed, and shows their states to `seen` unless that is NULL.
bool classifier_predict(const Classifier *classifier, Samples *samples, const index_vec *listed,
                        states_seen *seen, void *context, struct progress *progress,
                        GError **error);

struct training {
    enum cell cell;
    uint32_t units, layers, epochs, seed;
    const char *word_vectors; // a word2vec file, or NULL
};

// On the samples that are listed, in which one may stand twice.
bool classifier_train(Classifier *classifier, const struct training *training,
                      const Samples *samples, const index_vec *listed, struct progress *progress,
                      GError **error);
