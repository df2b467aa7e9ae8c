// Gives each distinct string a number, counting from 0.
#pragma once

#include "base/vec.h"

struct names {
    GHashTable *numbers; // a zeroed struct is an empty set
    VEC(char *) strings;
};

uint32_t names_add(struct names *names, const char *name);

// Adds the name or, if that is taken, the first free one of "name #2", "name #3" and so on.
const char *names_add_unique(struct names *names, const char *name);

// NONE when absent.
uint32_t names_find(const struct names *names, const char *name);

void names_clear(struct names *names);

typedef struct names Names;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Names, names_clear)
