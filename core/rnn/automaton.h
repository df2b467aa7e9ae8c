// A probabilistic automaton, learned from abstract traces by AAlergia. A trace is a sample's
// clusters, and then a symbol for the class that the network predicts.
#pragma once

#include "rnn/samples.h"

struct transition {
    uint32_t from, to, symbol;
    double probability;
};

struct automaton_state {
    uint32_t symbol;     // that leads into it; NONE for the start, which is state 0
    uint32_t first, end; // its transitions
    uint32_t prediction; // the class that it most likely reaches
    double certainty;    // how likely
};

typedef struct automaton {
    uint32_t clusters; // class c has the symbol `clusters` + c
    bool only_reaches; // predicts as the paper does, without knowing that a sample has ended
    VEC(struct automaton_state) states;
    VEC(struct transition) transitions;
} Automaton;

// From the samples that are listed.
Automaton automaton_learn(const Samples *samples, const index_vec *listed, uint32_t clusters,
                          double alpha);

void automaton_clear(Automaton *automaton);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Automaton, automaton_clear)

// Fills `taken` with the transitions of the sample's trace, up to any that is missing. Returns the
// class that the automaton predicts from where the clusters lead.
uint32_t automaton_follow(const Automaton *automaton, const struct sample *sample,
                          index_vec *taken);
