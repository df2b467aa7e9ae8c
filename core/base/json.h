// Reading small JSON documents with cJSON.
#pragma once

#include <cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

// cJSON's plain look-up ignores case.
static inline const cJSON *json_member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

// NULL unless the member is a string.
static inline const char *json_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_member(object, key));
}

// The strings of an array, or a lone string, as a new list that ends with NULL.
static inline GStrv json_words(const cJSON *value) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    const cJSON *item = NULL;
    if (cJSON_IsString(value))
        g_strv_builder_add(words, value->valuestring);
    cJSON_ArrayForEach(item, value)
        if (cJSON_IsString(item))
            g_strv_builder_add(words, item->valuestring);
    return g_strv_builder_end(words);
}

static inline double json_number_or(const cJSON *object, const char *key, double otherwise) {
    return cJSON_IsNumber(json_member(object, key)) ? json_member(object, key)->valuedouble
                                                    : otherwise;
}

// `words` may be NULL.
static inline void json_add_words(cJSON *object, const char *key, char *const *words) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (; words && *words; words++)
        cJSON_AddItemToArray(array, cJSON_CreateString(*words));
}

// NULL when the file is missing or is not JSON.
static inline cJSON *json_read(const char *path) {
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? cJSON_Parse(text) : NULL;
}
