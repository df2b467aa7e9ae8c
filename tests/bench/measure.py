"""Timing, and the table of results."""

import json
import os
import re
import statistics
import subprocess
import time
from pathlib import Path

from tests.support import ROOT

HOTLINE = str(ROOT / "build/hotline")
PEERS = str(ROOT / "build/peers/bin/python")
WORK = ROOT / "build/bench"


def describe_machine():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else 'unknown processor'}, {len(os.sched_getaffinity(0))} cores"


def prepared(name, make):
    """A folder of input, which `make` fills the first time."""
    folder = WORK / name
    if not (folder / ".ready").exists():
        folder.mkdir(parents=True, exist_ok=True)
        make(folder)
        subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
        (folder / ".ready").touch()
    return folder


def timed(command, folder, statuses=(0,), **options):
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    done = subprocess.run(command, cwd=folder, **quiet, **options)
    assert done.returncode in statuses, f"{command} in {folder} ended with {done.returncode}"
    return time.perf_counter() - start


def medians(commands, folder, rounds=7, **options):
    """The commands take turns, so that a busy moment hits them alike."""
    times = [[timed(command, folder, **options) for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def ask_peer(script, *arguments):
    """Runs one of tests/bench/peers, which times itself, so that its imports do not count."""
    command = [PEERS, ROOT / "tests/bench/peers" / script, *map(str, arguments)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def peak_megabytes(command, folder):
    done = subprocess.run(
        ["time", "-f", "%M", *command], cwd=folder, capture_output=True, check=True
    )
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def show(what, seconds, peer=None, peer_seconds=None, note=""):
    versus = (
        f"{peer} {peer_seconds * 1000:.1f} ms, ratio {seconds / peer_seconds:.3g}" if peer else ""
    )
    print(f"  {what:<48}{seconds * 1000:9.1f} ms   {versus}  {note}".rstrip(), flush=True)
