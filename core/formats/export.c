#include "formats/export.h"

const struct exporter *const EXPORTERS[] = {&lcov_exporter, &gzoltar_exporter, NULL};
