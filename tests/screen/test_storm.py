"""Random keys, clicks and sizes, during background work. HOTLINE_STRESS=1 sends 100,000."""

import fcntl
import os
import pty
import random
import select
import struct
import termios
import time

import pytest

from tests.models import CROSSING
from tests.support import HOTLINE, ROOT, STRESS

# All but those that quit, or hand the terminal to a debugger.
KEYS = [
    *"123456nNHfaALtxerp]/:w\t\r jkhlgGozms+-<>F?\x04\x15\x0c",
    "\x1b[A",
    "\x1b[6~",
    "é",
    "\x1b\x1b",
]


def make_event(chance, width, height):
    if chance.random() < 0.9:
        return chance.choice(KEYS)
    button = chance.choice([0, 0, 64, 65])
    return f"\x1b[<{button};{chance.randint(1, width)};{chance.randint(1, height)}M"


def read_some(terminal):
    try:
        return os.read(terminal, 1 << 16)
    except OSError:
        return b""


def read_until(terminal, wanted, seconds=200):
    """Returns what was read, which lacks `wanted` only if the program has ended."""
    seen, deadline = b"", time.monotonic() + seconds
    while wanted not in seen:
        assert select.select([terminal], [], [], max(deadline - time.monotonic(), 0))[0], seen[
            -3000:
        ]
        seen += (more := read_some(terminal))
        if not more:
            break
    return seen


@pytest.mark.parametrize("subject", ["program", "model", "network"])
def test_a_storm_of_input(project, subject):
    arguments = {"program": [], "model": ["m.smv"], "network": []}[subject]
    if subject == "program":
        project.shell(f"{ROOT}/samples/create-tally $PWD/tally")
        project.path /= "tally"
        project.hotline("run")
    elif subject == "network":
        project.write({"t.csv": "label,text\n" + "0,a b\n1,b c\n0,b c\n1,c a b\n" * 20})
        project.hotline("rnn", "train", "t.csv", "--units", "4", "--clusters", "3")
    project.write({"m.smv": CROSSING, "../config/hotline/config": "[keys]\nq = none\n"})
    settings = {
        "TERM": "xterm-256color",
        "VISUAL": "true",
        "XDG_CONFIG_HOME": f"{project.path}/../config",
        "TSAN_OPTIONS": f"halt_on_error=1 report_thread_leaks=0 "
        f"suppressions={ROOT}/tests/unwatched_libraries.txt",
    }
    child, terminal = pty.fork()
    if child == 0:
        os.chdir(project.path)
        os.execve(HOTLINE, [HOTLINE, *arguments], project.env | settings)
    chance, screen = random.Random(subject), read_until(terminal, b"failed")
    for _ in range({"program": 3000}.get(subject, 1000) if STRESS else 40):
        width, height = chance.choice(
            [(1, 1), (80, 24), (chance.randint(1, 200), chance.randint(1, 60))]
        )
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))
        for _ in range(5):
            os.write(
                terminal, "".join(make_event(chance, width, height) for _ in range(4)).encode()
            )
            while select.select([terminal], [], [], 0.002)[0]:
                screen = screen[-20000:] + (more := read_some(terminal))
                assert more, screen[-6000:].decode(errors="replace")
    os.kill(child, 15)
    screen += read_until(terminal, b"\0never")
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 0, screen[-6000:].decode(
        errors="replace"
    )
