// Shared by the files of the library that Hotline preloads into C and C++ tests. It uses nothing
// but libc and the unwinder, and stays out of the heap once a signal has struck.
#pragma once

#include "collect/adapters/protocol.h"

#include <stdbool.h>

void log_event(enum protocol_event event, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Whether any loaded module was built with --coverage, and has its symbols.
bool has_counters(void);

// Whether has_counters found that harness.
bool uses_greatest(void);

// Writes the counters below `prefix`, from a child, so that the program itself is undisturbed.
bool save_counters(const char *prefix);

// Where this process's counters go when it ends.
const char *final_prefix(void);

// Exits with 0 if Hotline has this program's results and wants `make` to carry on.
void end_quietly(void);

void catch_faults(void);
