// An extraction as a spectrum. Its runs are the judged samples, and each kind of element is a file
// whose lines describe them: states, transitions, and walks through three states.
#pragma once

#include "base/document.h"
#include "rank/subgraph.h"
#include "rnn/extraction.h"

enum listed_kind {
    LISTED_STATE, // these come first, so a state's number is its element's
    LISTED_TRANSITION,
    LISTED_WALK,
    LISTED_KIND_COUNT
};

typedef struct listing {
    Extraction extraction;
    Document *documents[LISTED_KIND_COUNT];
    index_vec homes;   // for each element, the state in which it ends
    char **words;      // for each state, the typical ones that lead into it
    float *shares;     // of all visits, for each state
    Graph *graph;      // of the states
    Masks masks;       // its transitions' probabilities, and the states' shares
    GHashTable *views; // explanations, by the state that they start from
} Listing;

Listing *listing_open(const char *path, GError **error);
void listing_free(Listing *listing);

// Call it once. The listing then borrows the spectrum.
Spectrum *listing_spectrum(Listing *listing);

// The automaton around the element, or with NONE around the most suspicious state.
const Explanation *listing_surroundings(Listing *listing, uint32_t element);
