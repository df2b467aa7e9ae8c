"""Kills, full disks and failed allocations. HOTLINE_STRESS=1 runs them at full length."""

import json
import random
import shlex
import subprocess
import time
from pathlib import Path

import pytest

from tests.models import tiny_bert
from tests.support import MAX_C, ROOT, STRESS, runs

# Sanitizers slow the start, and need more address space than a limit leaves.
PLAIN = str(ROOT / "build/hotline")
MAIN = (
    "#include <stdlib.h>\nint main(int n, char **w) { return max(1, atoi(w[1])) < atoi(w[1]); }\n"
)
# The test that lingers leaves its session, and would outlive a kill of the group.
EACH = "./a 0\n./a 1\n./a 2\nsetsid sh -c 'sleep ${LINGER:-0}' ; ./a 0\n"
RUN = ["run", "--each", "each", "--build", "cc --coverage a.c -o a", "--format", "json"]
COMMANDS = {
    "run": RUN,
    "probe": ["probe", "--budget", "0.3"],
    "unconfined": ["probe", "--budget", "0.3", "--unconfined"],
    "rnn": ["rnn", "train", "text.csv", "--units", "8", "--clusters", "2"],
    "smv": ["smv", "train", "--weights", "bert", "--steps", "20"],
}


@pytest.fixture
def ready(project, tmp_path):
    """A project in which each of the commands has run once."""
    (tmp_path / "scratch").mkdir()
    project.env |= {"TMPDIR": str(tmp_path / "scratch"), "WITNESS": str(tmp_path)}
    tiny_bert(project).write(
        {
            "a.c": MAX_C + MAIN,
            "each": EACH,
            ".gitignore": "a\n*.gc*\n",
            "text.csv": "label,text\n" + "0,a b\n1,b c\n" * 50,
        }
    ).commit()
    for command in [["smv", "dataset", "--generated", "5"], COMMANDS["smv"], COMMANDS["rnn"], RUN]:
        start(project, command).wait()
    return project


def start(project, arguments, before=(), **settings):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(
        [*before, PLAIN, *arguments], cwd=project.path, env=project.env | settings, **quiet
    )


def left_behind(project):
    scratch = Path(project.env["TMPDIR"])
    left = [
        *scratch.glob("hotline-*"),
        *(project.path / ".hotline").rglob("*.????????"),
        *project.path.glob(".hotline/*.draft"),
    ]
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            if f"WITNESS={project.env['WITNESS']}\0".encode() in path.read_bytes():
                left.append(path.with_name("cmdline").read_text())
        except OSError:
            pass
    return left


def assert_whole_and_tidy(project):
    deadline = time.monotonic() + 10
    while left := left_behind(project):
        assert time.monotonic() < deadline, left
        time.sleep(0.02)
    ask = lambda *words: json.loads(project.shell(shlex.join([PLAIN, *words, "--format", "json"])))  # noqa: E731
    assert runs(ask("rank", ".hotline/run.db")) == (3, 1, 0)
    assert ask("rank", ".hotline/rnn")["runs"]["passed"] > 0


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kill_at_any_moment(ready, name):
    chance = random.Random(name)
    started = time.monotonic()
    assert start(ready, COMMANDS[name]).wait() == 0
    seconds = time.monotonic() - started
    for _ in range(50 if STRESS else 3):
        child = start(ready, COMMANDS[name], LINGER=chance.choice(["0", "1000"]))
        time.sleep(chance.uniform(0, seconds))
        child.kill()
        child.wait()
        assert_whole_and_tidy(ready)
    assert start(ready, COMMANDS[name]).wait() == 0


def test_allocations_that_fail(ready):
    statuses = set()
    for megabytes in range(60, 400, 5 if STRESS else 110):
        for name in "run", "probe", "rnn", "smv":
            limit = ["prlimit", f"--as={megabytes << 20}", "--core=0"]
            statuses.add(start(ready, COMMANDS[name], before=limit).wait(timeout=100))
            assert_whole_and_tidy(ready)
    assert statuses - {0}


# The store is copied to a small disk in memory, of which $0 bytes are left free.
ON_A_FULL_DISK = f"""
    cp -a /mnt/. .hotline && head -c "$0" /dev/zero >.hotline/spare || exit
    head -c 1M /dev/zero >.hotline/filler && exit
    rm .hotline/spare
    "$@" >/dev/null
    echo "status $?"
    rm .hotline/filler
    {PLAIN} rank .hotline/run.db && {PLAIN} rank .hotline/rnn
    find .hotline -name 'hotline-*' -o -name '*.draft' -o -name '*.????????' | sed 's/^/left /'
"""


def test_a_disk_that_fills(ready):
    store = str(ready.path / ".hotline")
    disk = [
        "bwrap",
        "--dev-bind",
        "/",
        "/",
        "--bind",
        store,
        "/mnt",
        "--size",
        "1000000",
        "--tmpfs",
        store,
    ]
    outputs = ""
    for spare in range(0, 80_000, 4096 if STRESS else 40_000):
        for name, scratch in [
            ("run", ready.env["TMPDIR"]),
            ("run", store),
            ("rnn", store),
            ("smv", store),
        ]:
            command = [*disk, "sh", "-c", ON_A_FULL_DISK, str(spare), PLAIN, *COMMANDS[name]]
            done = subprocess.run(
                command,
                cwd=ready.path,
                env=ready.env | {"TMPDIR": scratch},
                capture_output=True,
                text=True,
                timeout=100,
            )
            assert "1 failed, 3 passed" in done.stdout and done.stdout.count("ranked by") == 2, done
            assert (
                done.stdout[:9] in ("status 0\n", "status 1\n") and "left ." not in done.stdout
            ), done
            outputs += done.stdout + done.stderr
    assert "status 1" in outputs and "cannot write" in outputs
