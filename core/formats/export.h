// Writes a spectrum for other tools. Each exporter is one file, and one row in export.c.
#pragma once

#include "base/error.h"
#include "spectrum/spectrum.h"

struct exporter {
    const char *name;
    bool (*write)(const Spectrum *spectrum, const char *folder, GError **error);
};

extern const struct exporter lcov_exporter, gzoltar_exporter;

// Ends with NULL.
extern const struct exporter *const EXPORTERS[];
