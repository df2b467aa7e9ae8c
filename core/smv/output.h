// Reads what NuSMV prints: verdicts with their traces as text, by BDDs or -bmc, or a trace in XML.
#pragma once

#include "smv/replay.h"

// Adds to the rulings, and replays each trace.
bool output_read(const char *path, Design *design, ruling_vec *rulings, GPtrArray *warnings,
                 struct progress *progress, GError **error);

// Whether NuSMV is on PATH.
bool nusmv_is_installed(void);

// Does the same with what NuSMV makes of a copy of the design, within so many seconds.
bool nusmv_run(Design *design, double seconds, ruling_vec *rulings, GPtrArray *warnings,
               struct progress *progress, GError **error);
