// Lists of strings that end with NULL, such as a command's arguments. NULL is an empty list.
#pragma once

#include <glib.h>
#include <stdbool.h>

// A borrowed list, written in place.
#define WORDS(...) ((char *const *)(const char *const[]){__VA_ARGS__, NULL})

// Appends copies.
void words_extend(GStrv *words, char *const *more);
void words_add(GStrv *words, const char *format, ...) G_GNUC_PRINTF(2, 3);

bool words_have(char *const *words, const char *word);

// The value of the last "-j 4", "-j4" or "--jobs=4" with one of those two names; NULL without one.
const char *words_option(char *const *words, const char *short_name, const char *long_name);

// Puts `value` in front of a variable's present value, with `separator` between them.
void environment_prepend(GStrv *environment, const char *name, const char *value,
                         const char *separator);
void environment_set(GStrv *environment, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

// A copy of `base`, with each "NAME=value" of `changes`.
GStrv environment_with(char *const *base, char *const *changes);
