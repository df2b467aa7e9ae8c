#include "base/text.h"

#include <stdio.h>
#include <wchar.h>

enum {
    REPLACEMENT = 0xfffd,
    MAX_MANGLED_LENGTH = 1000
};

// The C++ runtime's; its header is not C.
char *demangle(const char *name, char *buffer, size_t *length,
               int *status) __asm__("__cxa_demangle");

static bool is_unsafe(gunichar character) {
    bool control =
        (character < 0x20 && character != '\t') || (character >= 0x7f && character < 0xa0);
    bool reorders = character == 0x61c || character == 0x200e || character == 0x200f ||
                    (character >= 0x2028 && character <= 0x202e) ||
                    (character >= 0x2066 && character <= 0x2069);
    return control || reorders;
}

gunichar text_next(const char **text, const char *end) {
    gunichar character = g_utf8_get_char_validated(*text, end - *text);
    if (character > 0x10ffff) {
        ++*text;
        return REPLACEMENT;
    }
    *text = g_utf8_next_char(*text);
    return is_unsafe(character) ? REPLACEMENT : character;
}

char *text_clean(const char *text) {
    const char *end = text + strlen(text);
    GString *clean = g_string_sized_new((size_t)(end - text));
    while (text < end) {
        gunichar character = text_next(&text, end);
        g_string_append_unichar(clean, character == '\t' ? ' ' : character);
    }
    return g_string_free(clean, false);
}

char *text_plain_output(const char *text) {
    GString *plain = g_string_new(NULL);
    for (text += strspn(text, "\r\n"); *text; text++) {
        size_t sequence = g_str_has_prefix(text, "\033[") ? 2 + strspn(text + 2, "0123456789;") : 0;
        if (sequence && (text[sequence] == 'm' || text[sequence] == 'K'))
            text += sequence;
        else if (*text != '\r')
            g_string_append_c(plain, *text);
    }
    return g_strchomp(g_string_free(plain, false));
}

char *text_csv_field(const char *text) {
    g_autofree char *clean = text_clean(text);
    GString *field = g_string_new(clean);
    const char *first = text_skip_space(clean);
    if (*first && strchr("=+-@", *first))
        g_string_prepend_c(field, '\'');
    if (strpbrk(clean, ",;\"")) {
        g_string_replace(field, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(field, '"'), '"');
    }
    return g_string_free(field, false);
}

char *text_demangle(const char *name) {
    bool is_mangled = g_str_has_prefix(name, "_Z") && strlen(name) <= MAX_MANGLED_LENGTH;
    char *readable = is_mangled ? demangle(name, NULL, NULL, NULL) : NULL;
    return readable ? readable : g_strdup(name);
}

int text_char_width(gunichar character) {
    int width = wcwidth((wchar_t)character);
    return width < 0 ? 1 : width;
}

int text_width(const char *text) {
    int width = 0;
    for (const char *end = text + strlen(text); text < end;)
        width += text_char_width(text_next(&text, end));
    return width;
}

char *text_list(const GPtrArray *names, unsigned most) {
    GString *list = g_string_new(NULL);
    unsigned shown = MIN(names->len, most);
    for (unsigned i = 0; i < shown; i++) {
        if (i > 0)
            g_string_append(list, i + 1 == names->len ? " and " : ", ");
        g_string_append(list, names->pdata[i]);
    }
    if (shown < names->len)
        g_string_append_printf(list, " and %u more", names->len - shown);
    return g_string_free(list, false);
}

const char *text_number(double value, char buffer[G_ASCII_DTOSTR_BUF_SIZE]) {
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    if (value >= 0 && value <= UINT32_MAX && value == (uint32_t)value) {
        snprintf(buffer, G_ASCII_DTOSTR_BUF_SIZE, "%u", (uint32_t)value);
        return buffer;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_ascii_formatd(buffer, G_ASCII_DTOSTR_BUF_SIZE, formats[i], value);
        if (g_ascii_strtod(buffer, NULL) == value)
            break;
    }
    return buffer;
}

GPtrArray *strings_new(void) {
    return g_ptr_array_new_with_free_func(g_free);
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void strings_sort(GPtrArray *strings) {
    g_ptr_array_sort(strings, compare_strings);
}

static bool is_word_character(char character) {
    return g_ascii_isalnum(character) || character == '_';
}

bool text_has_word(const char *text, size_t length, const char *word) {
    const char *end = text + length;
    size_t size = strlen(word);
    for (const char *at = text; size && (at = memmem(at, (size_t)(end - at), word, size)); at++)
        if ((at == text || !is_word_character(at[-1])) &&
            (at + size == end || !is_word_character(at[size])))
            return true;
    return false;
}

bool text_is_one_of(const char *word, const char *words) {
    size_t size = strlen(word);
    for (const char *at = words; at && size && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[size] == ' ' || at[size] == '\0'))
            return true;
    return false;
}

char *text_date(int64_t seconds) {
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(seconds);
    return time ? g_date_time_format(time, "%F") : g_strdup("");
}

void text_replace(char **field, const char *text) {
    char *copy = g_strdup(text);
    g_free(*field);
    *field = copy;
}
