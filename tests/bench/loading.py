"""Reading and ranking each format. The inputs are random, from fixed seeds."""

import gzip
import json
import sys

import numpy as np

from tests.bench.measure import HOTLINE, medians, peak_megabytes, prepared, show
from tests.support import tap

RANK = [HOTLINE, "rank", "--by", "ochiai", "."]
NUMPY_PEER = """
import numpy as np
rows = np.fromfile("matrix.txt", np.uint8).reshape(8000, -1)
cells, failed = rows[:, :-2:2] == ord("1"), rows[:, -2] == ord("-")
ef, ep = cells[failed].sum(0), cells[~failed].sum(0)
print(np.argsort(-ef / np.sqrt(failed.sum() * np.maximum(ef + ep, 1)))[:20])
"""


def write_matrix(folder, tests=8000, lines=50000):
    """Unclustered cells, which compress worst, and some lines that stand in two columns."""
    chance = np.random.default_rng(1)
    density = chance.random(lines, dtype=np.float32) * 0.6
    with open(folder / "matrix.txt", "wb") as out:
        for test in range(tests):
            row = np.full(2 * lines, ord(" "), np.uint8)
            row[::2] = ord("0") + (chance.random(lines, dtype=np.float32) < density)
            out.write(row.tobytes() + (b"+\n" if test % 400 else b"-\n"))
    names = (
        f"org.x$C{n // 250}#m{n // 10}(int):{n % 250 + (n % 100 != 99)}\n" for n in range(lines)
    )
    (folder / "spectra.csv").write_text("name\n" + "".join(names))


def matrix():
    folder = prepared("matrix", write_matrix)
    ours, count = medians([RANK, ["wc", "-l", "matrix.txt"]], folder)
    show(
        "8,000 x 50,000 GZoltar matrix",
        ours,
        "wc -l",
        count,
        f"{peak_megabytes(RANK, folder):.0f} MB",
    )
    show("", ours, "numpy", *medians([[sys.executable, "-c", NUMPY_PEER]], folder, rounds=3))


def random_rows(tests, files, lines, share):
    """Each test enters a share of the files, and runs most lines of some of their functions."""
    chance = np.random.default_rng(2)
    for _ in range(tests):
        entered = np.sort(chance.choice(files, max(1, int(files * share)), replace=False))
        yield {
            int(file): np.repeat(chance.random(lines // 20) < 0.4, 20)
            & (chance.random(lines) < 0.7)
            for file in entered
        }


def write_results(folder, tests):
    names = [f"t{n}" for n in range(tests)]
    (folder / "results.tap").write_text(tap(names[3:], names[:3]))


def write_lcov(folder, tests, files, lines, share, zeros):
    records = [[f"DA:{n + 1},{count}\n" for n in range(lines)] for count in (0, 3)]
    missed, hit = (np.array(texts, dtype=object) for texts in records)
    with gzip.open(folder / "coverage.info.gz", "wt", compresslevel=6 if zeros else 1) as out:
        for test, row in enumerate(random_rows(tests, files, lines, share)):
            out.write(f"TN:t{test}\n")
            for file, ran in row.items():
                body = np.where(ran, hit, missed) if zeros else hit[ran]
                out.write(f"SF:src/f{file}.c\n{''.join(body)}end_of_record\n")
    write_results(folder, tests)


def gzipped_lcov():
    for what, shape in {
        "2,000 x 20,000, with unrun lines": (2000, 40, 500, 0.5, True),
        "4,000 x 100,000, run lines only": (4000, 200, 500, 0.2, False),
        "100 x 2,000": (100, 4, 500, 1, True),
    }.items():
        folder = prepared(
            f"lcov-{shape[0]}", lambda folder, shape=shape: write_lcov(folder, *shape)
        )
        ours, unzip = medians([RANK, ["gzip", "-dc", "coverage.info.gz"]], folder, rounds=5)
        show(f"gzipped lcov, {what}", ours, "gzip -dc", unzip)


def sparse():
    folder = prepared("sparse", lambda folder: write_lcov(folder, 50000, 2000, 500, 0.005, False))
    ours, unzip = medians([RANK, ["gzip", "-dc", "coverage.info.gz"]], folder, rounds=1)
    show(
        "gzipped lcov, 50,000 x 1,000,000",
        ours,
        "gzip -dc",
        unzip,
        f"{peak_megabytes(RANK, folder):.0f} MB",
    )


def write_gcov_json(folder):
    for test, row in enumerate(random_rows(200, 20, 500, 1)):
        with open(folder / f"t{test}.json", "w") as out:
            for file, ran in row.items():
                lines = [
                    {
                        "branches": [],
                        "count": int(hit),
                        "line_number": n,
                        "unexecuted_block": not hit,
                    }
                    for n, hit in enumerate(ran, 1)
                ]
                print(
                    json.dumps(
                        {"gcc_version": "12", "files": [{"lines": lines, "file": f"f{file}.c"}]}
                    ),
                    file=out,
                )
    write_results(folder, 200)


def write_coverage_py(folder):
    import coverage

    data = coverage.CoverageData(str(folder / ".coverage"))
    for test, row in enumerate(random_rows(2000, 40, 500, 0.25)):
        data.set_context(f"tests/test_a.py::t{test}|run")
        data.add_lines(
            {f"m{file}.py": (np.flatnonzero(ran) + 1).tolist() for file, ran in row.items()}
        )
    cases = (
        f'<testcase classname="tests.test_a" name="t{n}">{"<failure/>" * (n < 3)}</testcase>'
        for n in range(2000)
    )
    (folder / "junit.xml").write_text(f"<testsuite>{''.join(cases)}</testsuite>")


def other_formats():
    peer = "import json, glob\nfor p in glob.glob('*.json'): [json.loads(d) for d in open(p)]"
    ours, theirs = medians(
        [RANK, [sys.executable, "-c", peer]], prepared("gcov", write_gcov_json), rounds=3
    )
    show("gcov JSON, 200 x 10,000", ours, "Python's json", theirs)
    peer = (
        "import coverage\nd = coverage.CoverageData(); d.read()\n"
        "for f in d.measured_files(): d.contexts_by_lineno(f)"
    )
    ours, theirs = medians(
        [RANK, [sys.executable, "-c", peer]], prepared("python", write_coverage_py), rounds=3
    )
    show("coverage.py and JUnit, 2,000 x 20,000", ours, "coverage.py", theirs)
