// Bitsets are plain arrays of 64-bit words.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

static inline size_t bitset_words(size_t bits) {
    return (bits + 63) / 64;
}

// Has a spare word, so that an empty set is not NULL. Free it with g_free.
static inline uint64_t *bitset_new(size_t bits) {
    return g_new0(uint64_t, bitset_words(bits) + 1);
}

static inline bool bitset_has(const uint64_t *set, size_t bit) {
    return (set[bit / 64] >> (bit % 64)) & 1;
}

static inline void bitset_add(uint64_t *set, size_t bit) {
    set[bit / 64] |= UINT64_C(1) << (bit % 64);
}

static inline void bitset_remove(uint64_t *set, size_t bit) {
    set[bit / 64] &= ~(UINT64_C(1) << (bit % 64));
}

// Scrambles a value so that its low bits serve as a hash.
static inline uint64_t bits_mix(uint64_t value) {
    value = (value ^ (value >> 32)) * UINT64_C(0x9e3779b97f4a7c15);
    return value ^ (value >> 29);
}
