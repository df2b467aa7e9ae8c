// The set of elements that one run covers, in whichever of two forms is smaller: a sorted list of
// members, or the non-zero words of a bitset with their positions.
#pragma once

#include "base/bitset.h"
#include "base/vec.h"

struct row {
    uint32_t length;
    uint32_t *places; // ascending: members, or the position of each word
    uint64_t *words;  // NULL in the list form
};

// Compresses the words of a bitset from `first` up to `end`, and zeroes them for the next row.
struct row row_take(uint64_t *bitset, size_t first, size_t end);

// The row's bytes, for storing: its words, if it has them, and then its places.
void *row_block(const struct row *row);
size_t row_block_size(const struct row *row);

// False when the bytes are not a row of so many places over so many elements. Clear it even then.
bool row_from_block(struct row *row, uint32_t length, const void *block, size_t size,
                    size_t elements);

void row_clear(struct row *row);

bool row_has(const struct row *row, uint32_t element);
size_t row_size(const struct row *row);

// Replaces the contents of `members`, in ascending order.
void row_members(const struct row *row, index_vec *members);

// Adds one to `counts[e]` for each row that has element e, of the `elements` that exist.
void rows_count(const struct row *const *rows, size_t count, uint32_t *counts, size_t elements);
