// Seeded random numbers (SplitMix64), cheap enough to draw one for each cell of a matrix.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state; // the seed, to begin with
};

static inline uint64_t random_bits(struct random *random) {
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

// Above 0 and below 1.
static inline float random_share(struct random *random) {
    return ((float)(random_bits(random) >> 41) + 0.5F) / (1 << 23);
}

static inline uint32_t random_below(struct random *random, size_t limit) {
    return (uint32_t)(((random_bits(random) >> 32) * limit) >> 32);
}

static inline void random_shuffle(struct random *random, uint32_t *items, size_t count) {
    for (; count > 1; count--) {
        uint32_t other = random_below(random, count);
        uint32_t last = items[count - 1];
        items[count - 1] = items[other];
        items[other] = last;
    }
}
