// The build folders of CMake and Meson: the user's, and our own inside the store.
#pragma once

#include "collect/session.h"

// The folder with `marker` that is `folder` itself or, failing that, the newest one near it.
char *build_folder_near(const char *folder, const char *marker);

// The nearest folder with `marker` from `path` upwards, within the project; NULL without one.
char *build_folder_above(const struct session *session, const char *path, const char *marker);

bool build_folder_has_coverage(const char *folder);

// Our own, configured by `command` unless it has been by the same one. One that came with a clone
// is deleted first.
char *build_folder_own(const struct session *session, char *const *command, GError **error);
char *build_folder_own_path(const struct session *session);

// Each builds the tests with coverage, and returns the folder that they are in. `users` is the
// user's build folder, or NULL.
#define CMAKE_MARKER "CMakeCache.txt"
#define MESON_MARKER "meson-info"
char *cmake_build(const struct session *session, const char *users, GError **error);
char *meson_build(const struct session *session, const char *users, GError **error);
