#include "base/names.h"

#include "base/text.h"

uint32_t names_find(const struct names *names, const char *name) {
    return names->numbers ? GPOINTER_TO_UINT(g_hash_table_lookup(names->numbers, name)) - 1 : NONE;
}

uint32_t names_add(struct names *names, const char *name) {
    uint32_t number = names_find(names, name);
    if (number != NONE)
        return number;
    if (!names->numbers)
        names->numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    char *copy = g_strdup(name);
    VEC_PUSH(&names->strings, copy);
    g_hash_table_insert(names->numbers, copy, GUINT_TO_POINTER(names->strings.count));
    return (uint32_t)names->strings.count - 1;
}

void names_clear(struct names *names) {
    g_clear_pointer(&names->numbers, g_hash_table_unref);
    VEC_FREE(&names->strings);
}

const char *names_add_unique(struct names *names, const char *name) {
    g_autofree char *unique = g_strdup(name);
    // Doubling first keeps many repeats of one name cheap.
    for (unsigned taken = 1, step = 1; names_find(names, unique) != NONE;) {
        g_free(unique);
        unique = g_strdup_printf("%s #%u", name, taken + step);
        if (names_find(names, unique) != NONE) {
            taken += step;
            step *= 2;
        } else if (step > 1) {
            step = 1;
            text_replace(&unique, name);
        }
    }
    names_add(names, unique);
    return *VEC_LAST(&names->strings);
}
