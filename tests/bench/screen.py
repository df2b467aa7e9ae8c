"""The first frame, and the time from a key to the end of its repaint, on a pseudo-terminal."""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import termios
import time

from tests.bench.learning import write_program
from tests.bench.loading import write_lcov
from tests.bench.measure import HOTLINE, WORK, prepared, show
from tests.support import ROOT

QUIET_SECONDS = 0.03
KEYS = {
    "next suspect": ["n"] * 30,
    "change of formula": [
        f"f{name}\r"
        for name in [
            "ds",
            "ta",
            "op",
            "ba",
            "am",
            "gp02",
            "gp03",
            "gp13",
            "gp19",
            "wo",
            "ru",
            "och",
        ]
    ],
    "change of level": ["L"] * 3,
    "mark as checked": ["x"] * 4,
    "search": ["/no such text\r", "/f199\r", "/\r"],
    "page through the source": ["\t", " ", " ", "G", "g", "\t"],
    "open tests, exclude, focus": ["4", "x", "x", "\r", "\r"],
    "open compare, move": ["2", "j", "l", "G", "g", "1"],
}


class Screen:
    def __init__(self, command, folder):
        self.started = time.perf_counter()
        self.keys, far_end = pty.openpty()
        fcntl.ioctl(self.keys, termios.TIOCSWINSZ, struct.pack("4H", 50, 160, 0, 0))
        self.program = subprocess.Popen(
            ["setsid", "--ctty", *command],
            cwd=folder,
            stdin=far_end,
            stdout=far_end,
            stderr=far_end,
            env=os.environ | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"},
        )
        os.close(far_end)

    def until(self, text):
        seen = b""
        while text not in seen:
            seen += os.read(self.keys, 1 << 16)
        return time.perf_counter() - self.started

    def repaint(self, keys):
        """Until output that has begun first pauses; colours and blame may follow later."""
        while select.select([self.keys], [], [], QUIET_SECONDS)[0]:
            os.read(self.keys, 1 << 16)
        start = end = time.perf_counter()
        os.write(self.keys, keys.encode())
        while select.select([self.keys], [], [], 0.002 if end > start else 0.5)[0]:
            os.read(self.keys, 1 << 16)
            end = time.perf_counter()
        return end - start

    def close(self):
        self.program.terminate()
        os.close(self.keys)
        self.program.wait()


def first_frame(command, folder, text):
    screen = Screen(command, folder)
    seconds = screen.until(text)
    screen.close()
    return seconds


def write_large_project(folder):
    (folder / "src").mkdir(exist_ok=True)
    for file in range(20):
        body = "".join(f"    total += table[{n}] * {file};\n" for n in range(18))
        functions = (f"int f{file}_{n}(int total) {{\n{body}}}\n" for n in range(250))
        (folder / f"src/f{file}.c").write_text("".join(functions))
    write_lcov(folder, 1000, 20, 5000, 0.25, False)


def ui():
    tally = WORK / "tally"
    subprocess.run([ROOT / "samples/create-tally", tally], check=True)
    subprocess.run([HOTLINE, "run"], cwd=tally, check=True, capture_output=True)
    large = prepared("large", write_large_project)
    starts = [
        ([HOTLINE], tally, b"Run by"),
        (["tig"], tally, b"Add pounds"),
        ([HOTLINE], large, b"hotline"),
    ]
    rounds = [[first_frame(*start) for start in starts] for _ in range(11)]
    ours, tig, loading = (statistics.median(column) for column in zip(*rounds, strict=True))
    show("first frame with the heatmap, on the sample", ours, "tig", tig)
    show("first frame with progress, 100,000 lines", loading, "tig", tig)

    screen = Screen([HOTLINE], large)
    show("first frame with the heatmap, 100,000 lines", screen.until(b"Run by"))
    for what, keys in KEYS.items():
        times = [screen.repaint(key) for key in keys]
        show(
            f"slowest key: {what}",
            max(times),
            note=f"median {statistics.median(times) * 1000:.1f} ms",
        )
    screen.close()


def graph_keys():
    screen = Screen(
        [HOTLINE, "--by", "ochiai"], prepared("program-100", lambda at: write_program(at, 100))
    )
    screen.until(b"Run by")
    os.write(screen.keys, b"3")
    screen.until(b"Why")
    times = [screen.repaint(key) for key in "jjokk\tlm" + "+" * 28 + "jojojo"]
    show(
        "slowest key in the graph",
        max(times),
        note=f"median {statistics.median(times) * 1000:.1f} ms",
    )
    screen.close()
