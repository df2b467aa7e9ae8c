// The fuzzers: one for each parser. HOTLINE_FUZZ names the one to run.
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
