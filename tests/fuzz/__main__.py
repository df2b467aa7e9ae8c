"""Runs the fuzzers side by side. `make fuzz FUZZ="60 lcov tap"` gives seconds and names.

What they find goes to build/fuzz/found. Once fixed, it belongs in tests/fuzz/found.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.fuzz.seeds import write_seeds
from tests.support import ROOT, Project

WORK = ROOT / "build/fuzz"
seconds, *chosen = sys.argv[1:] or ["600"]

with tempfile.TemporaryDirectory() as scratch:
    names = write_seeds(Project(Path(scratch, "project"), scratch), WORK / "inputs")
    (WORK / "found").mkdir(exist_ok=True)
    fuzzers = {}
    for name in chosen or names:
        command = [
            WORK / "fuzzer",
            f"-max_total_time={seconds}",
            "-timeout=120",
            "-print_final_stats=1",
            f"-artifact_prefix={WORK}/found/{name}.",
            WORK / "inputs" / name,
        ]
        settings = {
            "HOTLINE_FUZZ": name,
            "G_SLICE": "always-malloc",
            "G_DEBUG": "fatal-criticals",
            "TMPDIR": scratch,
            "ASAN_OPTIONS": "quarantine_size_mb=32",
            "OPENBLAS_NUM_THREADS": "1",
        }
        with (WORK / f"{name}.log").open("w") as log:
            fuzzers[name] = subprocess.Popen(
                command, cwd=ROOT, env=os.environ | settings, stderr=log
            )
    for name, fuzzer in fuzzers.items():
        verdict = "nothing found" if fuzzer.wait() == 0 else f"see build/fuzz/{name}.log"
        runs = re.findall(
            r"executed_units: (\d+)", (WORK / f"{name}.log").read_text(errors="replace")
        )
        print(f"{name:<16}{runs[-1] if runs else 0:>10} inputs  {verdict}")
sys.exit(any(fuzzer.returncode for fuzzer in fuzzers.values()))
