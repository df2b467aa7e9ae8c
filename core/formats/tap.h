#pragma once

#include "spectrum/results.h"

// Reads an "ok" or "not ok" line. A test without a description is named by its number, or else by
// `position`. False for any other line.
bool tap_parse_result(const char *line, uint32_t position, struct result *result);
