#include "base/tuples.h"

#include "base/bitset.h"

enum {
    LEAST_SLOTS = 32
};

static uint32_t *find_slot(const Tuples *tuples, const void *row) {
    uint64_t hash = 0;
    for (size_t i = 0; i < tuples->width; i++) {
        uint64_t word = 0;
        memcpy(&word, (const char *)row + i * sizeof word, sizeof word);
        hash = bits_mix(hash + word + 1);
    }
    for (;; hash++) {
        uint32_t *slot = &tuples->slots[hash & (tuples->slot_count - 1)];
        if (*slot == NONE ||
            memcmp(tuples_row(tuples, *slot), row, tuples->width * sizeof hash) == 0)
            return slot;
    }
}

uint32_t tuples_find(const Tuples *tuples, const void *row) {
    return tuples->count > 0 ? *find_slot(tuples, row) : NONE;
}

uint32_t tuples_add(Tuples *tuples, const void *row) {
    if (tuples->count >= tuples->slot_count / 2) {
        tuples->slot_count = MAX(tuples->slot_count * 2, LEAST_SLOTS);
        tuples->words =
            g_renew(uint64_t, tuples->words, tuples->slot_count / 2 * tuples->width + 1);
        g_free(tuples->slots);
        tuples->slots = indices_new(tuples->slot_count);
        for (uint32_t number = 0; number < tuples->count; number++)
            *find_slot(tuples, tuples_row(tuples, number)) = number;
    }
    uint32_t *slot = find_slot(tuples, row);
    if (*slot == NONE) {
        memcpy(tuples->words + tuples->count * tuples->width, row,
               tuples->width * sizeof(uint64_t));
        *slot = tuples->count++;
    }
    return *slot;
}

void tuples_clear(Tuples *tuples) {
    g_free(tuples->words);
    g_free(tuples->slots);
    *tuples = (Tuples){.width = tuples->width};
}
