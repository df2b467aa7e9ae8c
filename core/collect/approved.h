// The commands that the user has run in a project. They are kept in the user's state folder, and
// never read from the project, so a store that came with a clone can make Hotline run nothing.
#pragma once

#include "base/json.h"

#include <stdbool.h>

// NULL when nothing is kept under that key.
cJSON *approved_read(const char *root, const char *key);

// False when the state folder cannot be written.
bool approved_write(const char *root, const char *key, const cJSON *value);
