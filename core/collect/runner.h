// The table of test runners. A runner is one file that defines this, and one row in runner.c.
#pragma once

#include "collect/session.h"

struct runner {
    // The usual test command of the project in a folder; NULL for another kind of project.
    GStrv (*detect)(const char *folder);
    bool (*claims)(const Recipe *recipe);
    // Follows the recipe's own build command, if it has one. May be NULL.
    bool (*build)(struct session *session, GError **error);
    bool (*run)(struct session *session, GError **error);
    const char *remedy; // for tests that record no coverage
};

#define ADD_COVERAGE_FLAGS                                                          \
    "Compile and link with `--coverage -O0 -g`, as in\n"                            \
    "  make clean && make CFLAGS='--coverage -O0 -g' CXXFLAGS='--coverage -O0 -g' " \
    "LDFLAGS=--coverage"

extern const struct runner each_runner, ctest_runner, meson_runner, automake_runner, maven_runner,
    go_runner, pytest_runner, command_runner;

GStrv runner_detect(const char *folder);
const struct runner *runner_for(const Recipe *recipe);

// The recipe's own build command, and then the runner's.
bool runner_build(const struct runner *runner, struct session *session, GError **error);

// Whether the command's program is one of the space-separated names.
bool recipe_starts(const Recipe *recipe, const char *names);

// The folder that the command names with -C, or else the one that it runs in.
char *recipe_target_folder(const Recipe *recipe);

// The number that an option such as -j has; all processors without one; `otherwise` for NULL.
uint32_t jobs_named(const char *value, uint32_t otherwise);

// Runs a make command, if the folder's Makefile builds C and the user named no build of their own.
bool make_build(const struct session *session, char *const *command, GError **error);

struct adapter_file {
    const char *name, *text;
};

// The list ends with a row that has no name.
bool adapter_unpack(const struct adapter_file *files, const char *folder, GError **error);
