// What Hotline remembers about a project, in .hotline/store.db: sets of strings, by topic.
#pragma once

#include "base/error.h"

#define STORE_FOLDER ".hotline"

// The path of a file in the project's store folder.
char *store_path(const char *root, const char *name);

// Creates the folder, which git then ignores. Refuses one that is a link.
bool store_create(const char *root, GError **error);

// A topic's strings, oldest first. Empty when there is no store; NULL when it cannot be read.
GPtrArray *store_list(const char *root, const char *topic, GError **error);

enum store_change {
    STORE_ADD,
    STORE_REMOVE,
    STORE_REPLACE
};

// Changes a topic at once or not at all. `values` ends with NULL, or is NULL.
bool store_change(const char *root, const char *topic, enum store_change change,
                  char *const *values, GError **error);
