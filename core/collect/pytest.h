#pragma once

#include "base/error.h"

#include <stdint.h>

// Changes the environment so that pytest runs only one test, and stops in pdb at a line.
bool pytest_prepare_debugger(const char *scratch, const char *test, const char *path, uint32_t line,
                             GStrv *environment, GError **error);
