// The lines that single-process test harnesses print: Unity, cmocka, GoogleTest, greatest, TAP, or
// the user's own.
#pragma once

#include "collect/recipe.h"
#include "collect/stack.h"
#include "spectrum/spectrum.h"

typedef struct harnesses Harnesses;

struct case_line {
    char *name;           // empty when the line gives none
    enum verdict verdict; // VERDICT_UNKNOWN for the start of a case
    bool needs_start;     // otherwise it is a summary that repeats a result
    bool details_follow;  // a failure's output comes after the line, not before
};

Harnesses *harnesses_new(const Recipe *recipe, GError **error);
void harnesses_free(Harnesses *harnesses);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Harnesses, harnesses_free)

// Tells the preloaded library which lines to look for.
void harnesses_export(const Harnesses *harnesses, GStrv *environment);

// False for a line that neither starts nor ends a case.
bool harnesses_read(const Harnesses *harnesses, const char *line, struct case_line *found);

// How many cases the line announces, or 0.
uint32_t harness_plan(const char *line);

// For harnesses that announce nothing: the case that a stack is in, or NULL, and how many cases the
// source on it runs.
const char *harness_case_on(const frame_vec *stack);
uint32_t harness_count_cases(const frame_vec *stack);
