"""Times Hotline beside its peers, in one run. `make bench BENCH="matrix ui"` runs some parts."""

import sys

from tests.bench import loading, measure, screen

PARTS = {
    "matrix": loading.matrix,
    "lcov": loading.gzipped_lcov,
    "formats": loading.other_formats,
    "sparse": loading.sparse,
    "ui": screen.ui,
}

print(measure.describe_machine())
for name in sys.argv[1:] or PARTS:
    print(f"\n{name}")
    PARTS[name]()
