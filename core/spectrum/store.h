// What Hotline remembers about a project, in .hotline/store.db: sets of strings, by topic.
#pragma once

#include "base/error.h"

#define STORE_FOLDER ".hotline"

// Run files lie beside it. Their names have one of these starts, and one of these endings.
#define STORE_RUN "run"
#define STORE_SHARD "shard-" // and "2-of-4"
#define STORE_WHOLE ".db"
#define STORE_PARTIAL ".partial"

// The topic that has the last revision at which every test passed.
#define STORE_LAST_GOOD "last-good"

// The files of the newest whole run in a store's folder: one, or its shards. Without one, that of
// an interrupted run, or none.
GPtrArray *store_find_run(const char *folder);

// The path of a file in the project's store folder.
char *store_path(const char *root, const char *name);

// Creates the folder, which git then ignores. Refuses one that is a link.
bool store_create(const char *root, GError **error);

// The same, and a folder of that name within it.
bool store_create_folder(const char *root, const char *name, GError **error);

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
