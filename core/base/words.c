#include "base/words.h"

#include <string.h>

void words_extend(GStrv *words, char *const *more) {
    size_t count = *words ? g_strv_length(*words) : 0;
    *words = g_renew(char *, *words, count + (more ? g_strv_length((char **)more) : 0) + 1);
    for (; more && *more; more++)
        (*words)[count++] = g_strdup(*more);
    (*words)[count] = NULL;
}

void words_add(GStrv *words, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *word = g_strdup_vprintf(format, values);
    va_end(values);
    words_extend(words, WORDS(word));
}

bool words_have(char *const *words, const char *word) {
    return words && g_strv_contains((const char *const *)words, word);
}

const char *words_option(char *const *words, const char *short_name, const char *long_name) {
    const char *value = NULL;
    for (; words && *words; words++) {
        if (!g_strcmp0(*words, short_name) || !g_strcmp0(*words, long_name))
            value = words[1] ? words[1] : "";
        else if (short_name && g_str_has_prefix(*words, short_name))
            value = *words + strlen(short_name);
        else if (long_name && g_str_has_prefix(*words, long_name) &&
                 (*words)[strlen(long_name)] == '=')
            value = *words + strlen(long_name) + 1;
    }
    return value;
}

void environment_set(GStrv *environment, const char *name, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *value = g_strdup_vprintf(format, values);
    va_end(values);
    *environment = g_environ_setenv(*environment, name, value, true);
}

void environment_prepend(GStrv *environment, const char *name, const char *value,
                         const char *separator) {
    const char *before = g_environ_getenv(*environment, name);
    bool has_value = before && *before;
    environment_set(environment, name, "%s%s%s", value, has_value ? separator : "",
                    has_value ? before : "");
}

GStrv environment_with(char *const *base, char *const *changes) {
    GStrv environment = g_strdupv((char **)base);
    for (; changes && *changes; changes++) {
        const char *equals = strchr(*changes, '=');
        g_autofree char *name = equals ? g_strndup(*changes, (size_t)(equals - *changes)) : NULL;
        if (name && *name)
            environment_set(&environment, name, "%s", equals + 1);
    }
    return environment;
}
