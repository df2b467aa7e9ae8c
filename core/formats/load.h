#pragma once

#include "formats/inputs.h"

// Reads settled inputs into one spectrum, with verdicts joined to coverage. Paths are as the
// inputs name them. `provenances` gets that of each run file.
Spectrum *spectrum_load(input_vec *inputs, GPtrArray *provenances, GPtrArray *warnings,
                        struct progress *progress, GError **error);
