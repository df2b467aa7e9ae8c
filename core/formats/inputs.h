// Turns what the user named into a list of recognised files.
#pragma once

#include "formats/format.h"

// A named file must be in a known format; a folder's other files are passed over.
bool inputs_add(input_vec *inputs, const char *path, GError **error);

// Adds the last run in the store of a project, or in a store itself. False when there is none.
bool inputs_add_stored(input_vec *inputs, const char *project);

// Adds the files that lie where tools usually put coverage and results, below `folder`.
void inputs_discover(input_vec *inputs, const char *folder);

// Drops files that are listed twice, and decides which test each one stands for.
void inputs_settle(input_vec *inputs);

bool inputs_have_role(const input_vec *inputs, enum format_role role);
bool inputs_have_coverage(const input_vec *inputs);

// When the oldest coverage was written, in nanoseconds; 0 when that is unknown.
int64_t inputs_coverage_time(const input_vec *inputs);

void inputs_clear(input_vec *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(input_vec, inputs_clear)
