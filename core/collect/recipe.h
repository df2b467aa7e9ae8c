// How to build a project and run its tests.
#pragma once

#include "base/error.h"
#include "base/json.h"

#include <stdint.h>

enum case_pattern {
    CASE_START,
    CASE_PASS,
    CASE_FAIL,
    CASE_SKIP,
    CASE_PATTERN_COUNT
};

// Whatever is NULL or 0 is left to the project.
typedef struct recipe {
    char *folder; // absolute; where the commands run
    GStrv command;
    char *each;                         // a file of shell commands, in place of `command`
    char *build;                        // a shell command
    char *patterns[CASE_PATTERN_COUNT]; // for the lines that a harness prints
    uint32_t jobs;
    double timeout; // seconds
} Recipe;

// Gives a recipe without a command the one that the user last ran in the project or, failing that
// or with `anew`, the usual one for its kind of project. Runs nothing.
bool recipe_complete(Recipe *recipe, const char *root, bool anew, GError **error);

void recipe_approve(const Recipe *recipe, const char *root);

// Each fills what the recipe leaves open, and says whether it then has a command.
bool recipe_recall(Recipe *recipe, const char *root); // from the one last approved
bool recipe_from_json(Recipe *recipe, const cJSON *last);

cJSON *recipe_to_json(const Recipe *recipe);

// As one would type it: "make all && ./tests".
char *recipe_describe(const Recipe *recipe);

Recipe recipe_copy(const Recipe *recipe);
void recipe_clear(Recipe *recipe);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Recipe, recipe_clear)
