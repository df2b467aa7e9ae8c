// Gives each distinct row of so many 64-bit words a number, counting from 0.
#pragma once

#include "base/vec.h"

typedef struct tuples {
    size_t width; // set this, and leave the rest zeroed
    uint32_t count;
    uint64_t *words;
    uint32_t *slots;
    size_t slot_count;
} Tuples;

// Adding moves the rows, so `row` may not be one of them.
uint32_t tuples_add(Tuples *tuples, const void *row);

// NONE when absent.
uint32_t tuples_find(const Tuples *tuples, const void *row);

static inline const uint64_t *tuples_row(const Tuples *tuples, uint32_t number) {
    return tuples->words + number * tuples->width;
}

void tuples_clear(Tuples *tuples);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tuples, tuples_clear)
