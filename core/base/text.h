// Small things about strings, and the one place where users' text is made safe to show.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// Decodes the character at `*text` and moves past it. Broken UTF-8, controls other than tab and
// characters that reorder text all become U+FFFD.
gunichar text_next(const char **text, const char *end);

// A copy that is safe on one line of a terminal.
char *text_clean(const char *text);

// A copy of a program's output without colour sequences, CRs and outer blank lines.
char *text_plain_output(const char *text);

// A clean copy as one CSV field, which a spreadsheet will not take for a formula.
char *text_csv_field(const char *text);

// A copy, made readable if it is a mangled C++ name.
char *text_demangle(const char *name);

int text_char_width(gunichar character);
int text_width(const char *text);

// "a, b, c and 4 more".
char *text_list(const GPtrArray *names, unsigned most);

// The shortest decimal that reads back as exactly `value`.
const char *text_number(double value, char buffer[G_ASCII_DTOSTR_BUF_SIZE]);

// "2024-03-01", in local time, from seconds since the epoch.
char *text_date(int64_t seconds);

// Frees `*field` and puts a copy of `text` there.
void text_replace(char **field, const char *text);

// An empty list that frees its strings.
GPtrArray *strings_new(void);
void strings_sort(GPtrArray *strings);

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

static inline const char *text_skip_space(const char *text) {
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

// What follows `prefix` in either case, or NULL when the text starts otherwise.
__attribute__((nonnull)) static inline const char *text_after(const char *text,
                                                              const char *prefix) {
    for (; *prefix; text++, prefix++)
        if (*text != *prefix && !(g_ascii_isalpha(*text) && (*text ^ *prefix) == 'a' - 'A'))
            return NULL;
    return text;
}

// Reads digits and moves past them; false when there are none. Saturates at UINT32_MAX.
static inline bool text_read_uint(const char **text, uint32_t *value) {
    const char *at = *text;
    uint64_t sum = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        sum = MIN(sum * 10 + (uint64_t)(*at - '0'), UINT32_MAX);
    bool found = at != *text;
    *value = (uint32_t)sum;
    *text = at;
    return found;
}

// Whether `word` stands in the text with no letter, digit or underscore beside it.
bool text_has_word(const char *text, size_t length, const char *word);

// Whether `word` is one of the space-separated `words`, which may be NULL.
bool text_is_one_of(const char *word, const char *words);
