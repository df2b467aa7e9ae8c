"""Times Hotline beside its peers, in one run. `make bench BENCH="matrix ui"` runs some parts."""

import sys

from tests.bench import collecting, learning, loading, measure, models, networks, scaling, screen

PARTS = {
    "matrix": loading.matrix,
    "lcov": loading.gzipped_lcov,
    "formats": loading.other_formats,
    "sparse": loading.sparse,
    "ui": screen.ui,
    "c": collecting.c,
    "python": collecting.python,
    "java": collecting.java,
    "gan": learning.gan,
    "neural": learning.neural,
    "graph": learning.graph,
    "rnn": networks.rnn,
    "smv": models.checking,
    "bert": models.bert,
    "scaling": scaling.everything,
    "walk": screen.graph_keys,
}

print(measure.describe_machine())
for name in sys.argv[1:] or PARTS:
    print(f"\n{name}")
    PARTS[name]()
