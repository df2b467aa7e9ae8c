"""What probed Python code calls. core/probe/switches.h has the layout of the file."""

from __future__ import annotations

import builtins
import mmap
import os
from collections import defaultdict
from typing import Any

VARIABLE = "HOTLINE_SWITCHES"
ACTIVE, TURN, TURNS, COUNTS = range(4)
state: Any = defaultdict(int)


def use(path: str) -> None:
    global state
    os.environ[VARIABLE] = path
    with open(path, "r+b") as file:
        state = memoryview(mmap.mmap(file.fileno(), 0)).cast("I")


def is_on(change: int) -> bool:
    state[COUNTS + change] += 1
    return bool(state[ACTIVE] == change)


def test(change: int, value: object) -> bool:
    truth = bool(value)
    state[COUNTS + change + truth] += 1
    if state[ACTIVE] == change + 2:
        state[TURNS] += 1
        return truth != bool(state[TURNS] == state[TURN])
    return state[ACTIVE] == change or (truth and state[ACTIVE] != change + 1)


vars(builtins).update(_hotline_is=is_on, _hotline_test=test)
if VARIABLE in os.environ:
    use(os.environ[VARIABLE])
