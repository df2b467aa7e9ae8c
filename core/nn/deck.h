// Deals the numbers below `size` in random order, and shuffles again when all have been dealt.
#pragma once

#include "base/random.h"

#include <glib.h>

typedef struct deck {
    size_t size; // set this, and leave the rest zeroed
    size_t left;
    uint32_t *cards;
} Deck;

static inline uint32_t deck_draw(Deck *deck, struct random *random) {
    if (!deck->cards) {
        deck->cards = g_new0(uint32_t, deck->size + 1);
        for (uint32_t card = 0; card < deck->size; card++)
            deck->cards[card] = card;
    }
    if (deck->left == 0)
        random_shuffle(random, deck->cards, deck->left = deck->size);
    return deck->cards[--deck->left];
}

static inline void deck_clear(Deck *deck) {
    g_clear_pointer(&deck->cards, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Deck, deck_clear)
