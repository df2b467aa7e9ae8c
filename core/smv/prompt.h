// A design, a specification and a trace as the networks read them:
//
//     [SEP] design [CLS] specification [CLS]             for the verdict
//     [SEP] design [CLS] specification [CLS] states      for the counterexample
//
// A name becomes [NAME0], [NAME1] and so on, in the order of first use. Registering the names
// themselves, as the paper does, would leave each name of a new design unknown.
#pragma once

#include "nn/bert.h"
#include "smv/dataset.h"

// A vocabulary starts with these.
enum special_token {
    SPECIAL_PAD,
    SPECIAL_UNKNOWN,
    SPECIAL_END,
    SPECIAL_START,
    SPECIAL_MASK,
    SPECIAL_STATE,
    SPECIAL_LOOP,
    SPECIAL_COUNT
};

// Those, the registered words, the names, and then each other token of the rows to train on.
void vocabulary_build(Names *vocabulary, const Dataset *dataset);
bool vocabulary_is_ours(const Names *vocabulary);
bool vocabulary_read(Names *vocabulary, const char *folder, GError **error);
bool vocabulary_write(const Names *vocabulary, const char *folder, GError **error);

// Starts each token's embedding from those of its word pieces in the pretrained model.
void vocabulary_embed(const Names *vocabulary, Tensor *words, const Names *pieces,
                      const Tensor *pretrained);

typedef struct prompt {
    const Names *vocabulary;
    size_t longest; // sequence
    Names aliases;
    index_vec spec, design;
    index_vec sections, statements; // where they start in the design
} Prompt;

Prompt prompt_new(const Names *vocabulary, const Bert *bert, const char *design, const char *spec);
void prompt_clear(Prompt *prompt);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Prompt, prompt_clear)

// The token of a value in a trace.
uint32_t prompt_value(Prompt *prompt, const char *text);

typedef VEC(struct sequence) sequence_vec;

void sequences_clear(sequence_vec *sequences);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sequence_vec, sequences_clear)

// A long design is cut into pieces, of which those that most use the specification's names count.
// Appends a sequence for each or, with `random`, for one of them. The verdict is asked of the
// first [CLS] and the start of the specification: from the first token alone it is not learned.
void prompt_for_verdict(const Prompt *prompt, struct random *random, sequence_vec *sequences);

// Appends one with the last of the first `known` states of a trace_text, and a few masked ones. The
// first of those is asked for as its marker, and then the values of as many variables as fit.
// `targets` gets the right token for each position that is asked for.
void prompt_for_trace(Prompt *prompt, const char *trace, size_t known, sequence_vec *sequences,
                      index_vec *targets);

size_t count_states(const char *trace);
