// A typed growable array. A zeroed one is empty; growing it moves its items.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define VEC(type)               \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

#define VEC_PUSH(vec, ...)                                                                        \
    ((vec)->items = vec_grow((vec)->items, (vec)->count, &(vec)->capacity, sizeof *(vec)->items), \
     (void)((vec)->items[(vec)->count] = (__VA_ARGS__)), (void)(vec)->count++)

#define VEC_LAST(vec) (&(vec)->items[(vec)->count - 1])

// Declares `item`, which points at each item in turn.
#define VEC_EACH(item, vec)                              \
    for (__typeof__(*(vec)->items) *item = (vec)->items; \
         item && item < (vec)->items + (vec)->count; item++)

#define VEC_SORT(vec, compare) vec_sort((vec)->items, (vec)->count, sizeof *(vec)->items, compare)

#define VEC_FREE(vec) \
    (g_free((vec)->items), (vec)->items = NULL, (vec)->count = (vec)->capacity = 0)

// -1, 0 or 1, for comparison functions.
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

// An index that refers to nothing.
#define NONE UINT32_MAX

typedef VEC(uint32_t) index_vec;

static inline void *vec_grow(void *items, size_t count, size_t *capacity, size_t item_size) {
    if (items && count < *capacity)
        return items;
    *capacity = MAX(4, count * 2);
    return g_realloc_n(items, *capacity, item_size);
}

static inline void vec_sort(void *items, size_t count, size_t item_size, GCompareFunc compare) {
    if (count > 1)
        qsort(items, count, item_size, compare);
}

// So many indices, each NONE.
static inline uint32_t *indices_new(size_t count) {
    return memset(g_new(uint32_t, count + 1), UINT8_MAX, (count + 1) * sizeof(uint32_t));
}

static inline bool indices_have(const index_vec *indices, uint32_t wanted) {
    VEC_EACH(index, indices)
        if (*index == wanted)
            return true;
    return false;
}

// How many of the ascending indices are below `wanted`.
static inline size_t indices_search(const uint32_t *indices, size_t count, uint32_t wanted) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (indices[middle] < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline void index_vec_clear(index_vec *indices) {
    VEC_FREE(indices);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(index_vec, index_vec_clear)
