#include "base/names.h"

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
