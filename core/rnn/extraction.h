// A network's behaviour on some samples, as an automaton, and the faults in that. After Ishimoto,
// Matsui, Ubayashi and Kamei, and their PAFL (Information and Software Technology, 2023).
#pragma once

#include "rnn/automaton.h"
#include "rnn/classifier.h"

// In the project's store.
#define RNN_FOLDER "rnn"
#define RNN_EXTRACTION RNN_FOLDER "/extraction.jsonl"

enum {
    MOST_CLUSTERS = 256,
    USUAL_ALPHA = 64,
    GRAM_LENGTH = 3,
};

// A sample's way through the automaton.
struct course {
    index_vec transitions;
    uint32_t prediction;
};

// The automaton is learned from the samples for training, and judged on the others. Where there is
// only one kind, they serve for both.
typedef struct extraction {
    Samples samples;
    double alpha;
    bool only_reaches; // for the automaton
    Automaton automaton;
    struct course *courses;
    index_vec learned, judged; // samples; the judged ones have labels
} Extraction;

void extraction_clear(Extraction *extraction);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Extraction, extraction_clear)

// Where hidden states come from: a classifier, for the extraction's samples, or a file of traces.
struct state_source {
    const Classifier *classifier;
    const char *traces;
};

// 0 clusters are chosen by fidelity.
bool extraction_run(Extraction *extraction, struct state_source source, uint32_t clusters,
                    uint32_t seed, struct progress *progress, GError **error);

// Learns the automaton from the samples' clusters, and follows each sample through it.
void extraction_settle(Extraction *extraction, uint32_t clusters);

// A run fails when the automaton's prediction is not the label.
static inline bool extraction_fails(const Extraction *extraction, uint32_t sample) {
    return extraction->courses[sample].prediction != extraction->samples.all.items[sample].label;
}

// The state after so many of the sample's transitions.
static inline uint32_t course_state(const Extraction *extraction, uint32_t sample, size_t steps) {
    return steps ? extraction->automaton.transitions
                       .items[extraction->courses[sample].transitions.items[steps - 1]]
                       .to
                 : 0;
}

bool extraction_write(const Extraction *extraction, const char *path, GError **error);
bool extraction_read(Extraction *extraction, const char *path, GError **error);
bool is_extraction_file(const char *path);

// Reads JSON Lines. On the first pass, when there are no samples yet, it adds them. It shows `seen`
// the states of each sample in turn.
bool traces_read(Samples *samples, const char *path, states_seen *seen, void *context,
                 struct progress *progress, GError **error);
