#include "spectrum/row.h"

#include <string.h>

static size_t row_bytes(uint32_t length, bool has_words) {
    return length * (sizeof(uint32_t) + (has_words ? sizeof(uint64_t) : 0));
}

// Words and places share one allocation.
static struct row row_allocate(uint32_t length, bool has_words) {
    void *block = g_malloc(row_bytes(length, has_words));
    if (!has_words)
        return (struct row){.length = length, .places = block};
    uint64_t *words = block;
    return (struct row){.length = length, .words = words, .places = (uint32_t *)(words + length)};
}

void *row_block(const struct row *row) {
    return row->words ? (void *)row->words : row->places;
}

static uint32_t *list_word(uint32_t *out, size_t position, uint64_t word) {
    for (; word; word &= word - 1)
        *out++ = (uint32_t)(position * 64) + (uint32_t)__builtin_ctzll(word);
    return out;
}

struct row row_take(uint64_t *bitset, size_t first, size_t end) {
    uint32_t words = 0;
    for (size_t i = first; i < end; i++)
        words += bitset[i] != 0;
    if (words == 0)
        return (struct row){0};
    size_t word_bytes = row_bytes(words, true);
    uint32_t members = 0;
    for (size_t i = first; i < end && row_bytes(members, false) < word_bytes; i++)
        if (bitset[i])
            members += (uint32_t)__builtin_popcountll(bitset[i]);

    bool as_words = word_bytes <= row_bytes(members, false);
    struct row row = row_allocate(as_words ? words : members, as_words);
    uint32_t *place = row.places;
    for (size_t i = first; i < end; i++) {
        if (!bitset[i])
            continue;
        if (as_words) {
            row.words[place - row.places] = bitset[i];
            *place++ = (uint32_t)i;
        } else {
            place = list_word(place, i, bitset[i]);
        }
        bitset[i] = 0;
    }
    return row;
}

size_t row_block_size(const struct row *row) {
    return row_bytes(row->length, row->words);
}

bool row_from_block(struct row *row, uint32_t length, const void *block, size_t size,
                    size_t elements) {
    bool has_words = size == row_bytes(length, true);
    *row = (struct row){0};
    if (length == 0 || (!has_words && size != row_bytes(length, false)))
        return length == 0;
    *row = row_allocate(length, has_words);
    memcpy(row_block(row), block, size);
    for (uint32_t i = 0; i < length; i++)
        if ((i > 0 && row->places[i] <= row->places[i - 1]) || (has_words && row->words[i] == 0))
            return false;
    uint64_t last = row->places[length - 1];
    return (has_words ? last * 64 + 63 - (uint64_t)__builtin_clzll(row->words[length - 1]) : last) <
           elements;
}

void row_clear(struct row *row) {
    g_free(row_block(row));
    *row = (struct row){0};
}

bool row_has(const struct row *row, uint32_t element) {
    uint32_t place = row->words ? element / 64 : element;
    size_t low = indices_search(row->places, row->length, place);
    return low < row->length && row->places[low] == place &&
           (!row->words || bitset_has(&row->words[low], element % 64));
}

size_t row_size(const struct row *row) {
    if (!row->words)
        return row->length;
    size_t size = 0;
    for (uint32_t i = 0; i < row->length; i++)
        size += (size_t)__builtin_popcountll(row->words[i]);
    return size;
}

void row_members(const struct row *row, index_vec *members) {
    members->count = row_size(row);
    if (members->count == 0)
        return;
    if (members->count > members->capacity) {
        members->capacity = members->count;
        members->items = g_renew(uint32_t, members->items, members->capacity);
    }
    if (!row->words) {
        memcpy(members->items, row->places, row_bytes(row->length, false));
        return;
    }
    uint32_t *out = members->items;
    for (uint32_t i = 0; i < row->length; i++)
        out = list_word(out, row->places[i], row->words[i]);
}

// A word's 64 counters are bytes, so that eight of them advance in one addition: byte b of lane k
// counts bit 8b + k. They are emptied into the real counts before they can overflow.
struct lanes {
    uint64_t lane[8];
};

static void add_to_lanes(const struct row *row, struct lanes *lanes) {
    for (uint32_t i = 0; i < row->length; i++) {
        uint64_t word = row->words[i];
        uint64_t *lane = lanes[row->places[i]].lane;
#pragma GCC unroll 8
        for (int k = 0; k < 8; k++)
            lane[k] += (word >> k) & UINT64_C(0x0101010101010101);
    }
}

static void empty_lanes(struct lanes *lanes, uint32_t *counts, size_t elements) {
    for (size_t position = 0; position < bitset_words(elements); position++)
        for (size_t k = 0; k < 8; k++) {
            uint64_t *lane = &lanes[position].lane[k];
            for (size_t element = position * 64 + k; *lane; element += 8, *lane >>= 8)
                counts[element] += *lane & UINT8_MAX;
        }
}

void rows_count(const struct row *const *rows, size_t count, uint32_t *counts, size_t elements) {
    g_autofree struct lanes *lanes = g_new0(struct lanes, bitset_words(elements) + 1);
    unsigned in_lanes = 0;
    for (size_t r = 0; r < count; r++) {
        const struct row *row = rows[r];
        if (!row->words) {
            for (uint32_t i = 0; i < row->length; i++)
                counts[row->places[i]]++;
            continue;
        }
        add_to_lanes(row, lanes);
        if (++in_lanes % UINT8_MAX == 0)
            empty_lanes(lanes, counts, elements);
    }
    empty_lanes(lanes, counts, elements);
}
