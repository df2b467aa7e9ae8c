"""Each command, ranker and report on a usual project, and on one ten times its size."""

import random
import subprocess

from tests.bench.measure import HOTLINE, medians, prepared, show
from tests.support import lcov, tap

FUNCTION = """int f{0}(int a) {{
    int b = a + {0};
    if (b > 9)
        b = f{1}(b);
    while (a < b)
        a += 2;
    if (a == b)
        return 0;
    return a - b;
}}
"""
JOBS = [
    *[
        f"rank --by {name}"
        for name in ["ochiai", "combined", "slice", "gat", "gefl", "mlp", "cnn", "bilstm"]
    ],
    *[
        f"rank --by ochiai --augment {name}"
        for name in ["gan", "resample", "undersample", "random"]
    ],
    *[
        f"rank --by ochiai --top 0 --format {name}"
        for name in ["text", "json", "csv", "sarif", "gdb", "quickfix"]
    ],
    "rank --top 0 --level function",
    "explain",
    "commits",
    "export --to lcov --out out",
]


def project(scale):
    def make(folder):
        chance, functions = random.Random(0), 1000 * scale
        for file in range(functions // 100):
            numbers = range(100 * file, 100 * file + 100)
            (folder / f"m{file}.c").write_text("".join(FUNCTION.format(n, n + 1) for n in numbers))
        tests = {f"t{n}": {} for n in range(200 * scale)}
        for files in tests.values():
            for first in chance.sample(range(0, functions, 10), 10):
                lines = range(first % 100 * 10 + 1, first % 100 * 10 + 101)
                files.setdefault(f"m{first // 100}.c", []).extend(
                    n for n in lines if n % 10 and chance.random() < 0.9
                )
        who = "-c user.name=Sample -c user.email=sample@example.invalid"
        subprocess.run(
            f"git init -q && git add . && git {who} commit -qm Start",
            shell=True,
            cwd=folder,
            check=True,
        )
        (folder / "coverage.info").write_text(lcov(tests))
        (folder / "results.tap").write_text(tap(list(tests)[3:], list(tests)[:3]))

    return prepared(f"scaling-{scale}", make)


def everything():
    folders = [project(1), project(10)]
    for job in JOBS:
        usual, tenfold = medians(
            [[HOTLINE, "-C", folder, *job.split()] for folder in folders], ".", rounds=3
        )
        show(
            job,
            usual,
            note=f"{tenfold * 1000:.0f} ms at ten times the size, {tenfold / usual:.1f}x",
        )
