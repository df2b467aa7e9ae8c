// Labelled sequences of tokens, and what a network made of each.
#pragma once

#include "base/error.h"
#include "base/names.h"

enum {
    MOST_TOKENS = 10000, // in a sample
    MOST_CLASSES = 1000,
};

struct sample {
    index_vec tokens; // empty if traces name none
    uint32_t label;   // NONE when unknown
    bool is_for_training;

    uint32_t predicted;
    float confidence;   // the probability of that class; 0 when unknown
    float positive;     // that of class 1
    index_vec clusters; // of the hidden state after each token
};

typedef struct samples {
    Names words;
    VEC(struct sample) all;
    uint32_t classes;
    bool by_character;
} Samples;

void samples_clear(Samples *samples);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Samples, samples_clear)

// Splits the text at white space, or into characters.
void samples_add(Samples *samples, const char *text, uint32_t label);
char *sample_text(const Samples *samples, const struct sample *sample);

// Reads one table of labels and texts, or else a file for each class, in their order.
bool samples_read(Samples *samples, char *const *paths, GError **error);
bool samples_write(const Samples *samples, const char *path, GError **error);

// Strings of letters and brackets, half of them balanced.
void samples_of_parentheses(Samples *samples, uint32_t seed);
