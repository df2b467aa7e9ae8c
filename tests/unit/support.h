// What the unit tests share.
#pragma once

#include "spectrum/builder.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

// cmocka has a `fail` of its own, which these tests do not use.
#include <cmocka.h>
#undef fail

#define assert_near(actual, expected, tolerance) assert_true(is_near(actual, expected, tolerance))

// Prints both numbers when they differ.
bool is_near(double actual, double expected, double tolerance);

// A number below `limit`.
uint32_t pick(GRand *random, uint32_t limit);

// A spectrum of one file from rows such as "110+" and "011-", which end with NULL.
Spectrum *spectrum_of(const char *const *rows);

// Every line of the spectrum.
index_vec all_lines(const Spectrum *spectrum);

// Writes a new temporary file, and returns its path.
char *temporary_file(const char *bytes, size_t length);
