"""The GAN and the neural rankers, beside PyTorch. Hotline's times are for the whole command."""

import json
import subprocess

import numpy as np

from tests.bench.loading import write_matrix
from tests.bench.measure import HOTLINE, ask_peer, medians, peak_megabytes, prepared, show
from tests.support import lcov, tap


def write_bug(folder, lines, seed, tests=300):
    """Tests enter functions of 30 lines, and blocks of 5 in them. One block often fails them."""
    chance = np.random.default_rng(seed)
    entered = chance.random((tests, lines // 30 + 1)) < chance.random(lines // 30 + 1) ** 2
    blocks = entered.repeat(6, 1) & (chance.random((tests, 6 * entered.shape[1])) < 0.7)
    rows = blocks.repeat(5, 1)[:, :lines]
    fault = chance.choice(np.flatnonzero((rows.sum(0) > 8) & (rows.sum(0) < 60)))
    failing = chance.choice(np.flatnonzero(rows[:, fault]), 3, replace=False)
    text = (
        " ".join("01"[int(c)] for c in row) + " " + "+-"[n in failing] + "\n"
        for n, row in enumerate(rows)
    )
    (folder / "matrix.txt").write_text("".join(text))
    (folder / "spectra").write_text("".join(f"a.A#{n + 1}\n" for n in range(lines)))
    (folder / "faults.txt").write_text(f"a/A.java:{fault + 1}\n")


def bug(lines, seed=0):
    return prepared(f"bugs-{lines}/{seed}", lambda folder: write_bug(folder, lines, seed))


def gan():
    rank = [HOTLINE, "rank", "--by", "ochiai", "."]
    for lines in (2255, 7057):
        folder = bug(lines)
        (ours,) = medians([[*rank, "--augment", "gan"]], folder)
        peer = ask_peer("spectrum_networks.py", "gan", folder / "matrix.txt")
        show(f"rank with the GAN, 300 x {lines:,}", ours, "PyTorch", peer["seconds"])
    ours, plain = medians([[*rank, "--augment", "gan"], rank], prepared("matrix", write_matrix))
    show("added by the GAN, 8,000 x 50,000", ours - plain)


def write_program(folder, functions):
    """Functions of 12 lines that call each other. Each test runs most of them, in part."""
    chance = np.random.default_rng(3)
    body = (
        "int f{0}(int n) {{\n int a = n + total;\n int b = f{1}(a);\n if (a > b) {{\n  a -= b;\n"
        "  total = a;\n }}\n while (b < n)\n  b += f{2}(a);\n a *= b;\n return a + b;\n}}\n"
    )
    callees = chance.integers(functions, size=(functions, 2))
    (folder / "a.c").write_text("".join(body.format(n, *pair) for n, pair in enumerate(callees)))
    shares = chance.random((functions, 3)) ** 0.5
    rows = {}
    for test in range(200):
        parts = np.argwhere((chance.random((functions, 3)) < shares) | (test == 0))
        entered = {f for f, part in parts if part == 0}
        lines = [[1, 2, 3, 4, 8, 10, 11], [5, 6], [9]]
        rows[f"t{test}"] = [12 * f + n for f, part in parts if f in entered for n in lines[part]]
    (folder / "a.info").write_text(lcov(rows, "a.c"))
    (folder / "a.tap").write_text(tap(list(rows)[1:], ["t0"]))


def graph():
    for functions in (100, 1000):
        folder = prepared(f"program-{functions}", lambda at, n=functions: write_program(at, n))
        (ours,) = medians([[HOTLINE, "explain"]], folder, rounds=3)
        with open(folder.with_suffix(".json"), "w") as out:
            command = [HOTLINE, "explain", "--size", "0", "--format", "json"]
            subprocess.run(command, cwd=folder, stdout=out, check=True)
        peer = ask_peer("graph_network.py", folder.with_suffix(".json"))
        memory = f"{peak_megabytes([HOTLINE, 'explain'], folder):.0f} MB"
        show(f"explain, {10 * functions:,} nodes", ours, "PyG", peer["seconds"], memory)


def neural():
    folders = [bug(2000, seed) for seed in range(4)]
    for ranker in ("mlp", "cnn", "bilstm"):
        ours, theirs, ranks = [], [], []
        for folder in folders:
            ours += medians([[HOTLINE, "rank", "--by", ranker, "."]], folder, rounds=3)
            peer = ask_peer("spectrum_networks.py", ranker, folder / "matrix.txt")
            scores = np.array(peer["scores"])
            faulty = scores[int((folder / "faults.txt").read_text().split(":")[1]) - 1]
            theirs.append(peer["seconds"])
            ranks.append((scores > faulty).sum() + ((scores == faulty).sum() + 1) / 2)
        command = [HOTLINE, "eval", folders[0].parent, "--by", ranker, "--format", "json"]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        note = f"MFR {report['groups'][0]['results'][0]['mfr']:.1f} against {np.mean(ranks):.1f}"
        show(f"{ranker}, 300 x 2,000", np.mean(ours), "PyTorch", np.mean(theirs), note)
