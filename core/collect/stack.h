// The stack of a test that crashed or hung.
#pragma once

#include "base/vec.h"

#include <stdbool.h>

struct frame {
    char *module;
    uint64_t address;
    int64_t count;         // above 1 in recursion
    char *function, *path; // NULL while unknown
    uint32_t line;
};

// Innermost first.
typedef VEC(struct frame) frame_vec;

// Fills in functions, files and lines with addr2line, as far as the modules have them.
void stack_resolve(frame_vec *stack);

void stack_describe(const frame_vec *stack, GString *text);
void stack_clear(frame_vec *stack);
