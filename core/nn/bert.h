// BERT (Devlin et al., 2019), with the names and files of Hugging Face's transformers.
// Sequences are packed without padding, and there is no dropout.
#pragma once

#include "base/error.h"
#include "nn/layers.h"

struct bert_shape {
    uint32_t tokens, positions, width, layers, heads, inner;
    float epsilon;
};

enum bert_head {
    BERT_CLASSIFIER, // of two classes
    BERT_FILLER,     // of masked tokens
};

struct bert_layer {
    struct dense query, key, value, mix, widen, narrow;
    struct layer_norm after_attention, after_all;
};

typedef struct bert {
    Model model;
    struct bert_shape shape;
    enum bert_head head;
    Tensor *words, *positions, *segments;
    struct layer_norm norm, head_norm;
    struct bert_layer *layers;
    struct dense transform, answer;
} Bert;

struct sequence {
    index_vec tokens;
    size_t second_segment; // where it starts
    index_vec asked;       // positions to answer for
};

// A folder as the hub has it: config.json and model.safetensors.
typedef struct pretrained {
    struct bert_shape shape;
    Model model;
    char *path;
} Pretrained;

bool pretrained_read(Pretrained *pretrained, const char *folder, GError **error);
void pretrained_clear(Pretrained *pretrained);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pretrained, pretrained_clear)

// NULL when the file has no such weights. Older files name some differently.
const Tensor *pretrained_find(const Pretrained *pretrained, const char *name);

// Copies the weights. A head that the file lacks starts at random, and so do the words unless there
// are as many `tokens` as the file has.
Bert *bert_new(const Pretrained *pretrained, enum bert_head head, uint32_t tokens, uint32_t seed,
               GError **error);
void bert_free(Bert *bert);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bert, bert_free)

bool bert_save(const Bert *bert, const char *folder, GError **error);

// A row for each position that is asked for: the encoder's output, and then the head's logits.
Tensor *bert_encode(Tape *tape, const Bert *bert, const struct sequence *sequences, size_t count);
Tensor *bert_answer(Tape *tape, const Bert *bert, const Tensor *encoded);
