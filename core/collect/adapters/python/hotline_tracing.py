"""Gets arcs from coverage.py, in this process and in those that it starts."""

from __future__ import annotations

import atexit
import contextlib
import marshal
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn

import coverage

Arcs = dict[str, set[tuple[int, int]]]

# While a test runs, this names the folder in which other processes leave their arcs.
CHILDREN = "HOTLINE_CHILDREN"
ROOT = "HOTLINE_ROOT"

# Tests may replace these.
_open, _listdir, _remove, _getpid, _environ = open, os.listdir, os.remove, os.getpid, os.environ


def merge(into: Arcs, more: Mapping[str, Iterable[tuple[int, int]]]) -> Arcs:
    for path, arcs in more.items():
        into.setdefault(path, set()).update(arcs)
    return into


class Tracer:
    """Stands in for coverage.py's data file, which would cost a database write for each test."""

    def __init__(self, root: str) -> None:
        self.arcs: Arcs = {}
        # The sysmon core reports each line only once, so only the first test would get it.
        core = _environ.pop("COVERAGE_CORE", None)
        self.coverage = coverage.Coverage(
            data_file=None,
            config_file=False,
            branch=True,
            include=[os.path.join(root, "*")],
            omit=["*/site-packages/*", "*/dist-packages/*", "*/hotline_*.py"],
        )
        with contextlib.suppress(coverage.CoverageException):
            self.coverage.set_option("run:core", "ctrace")
        self.coverage.set_option("run:disable_warnings", ["no-data-collected", "no-ctracer"])
        self.coverage.start()
        if core is not None:
            _environ["COVERAGE_CORE"] = core
        collector: Any = self.coverage._collector
        self.collector = collector
        self.collector.covdata = self
        self.save_at_exit: str | None = None
        os.register_at_fork(after_in_child=self.follow_fork)

    def add_arcs(self, arcs: Mapping[str, Iterable[tuple[int, int]]]) -> None:
        merge(self.arcs, arcs)

    def add_file_tracers(self, tracers: object) -> None:
        pass

    def take(self) -> Arcs:
        """What has run since the last call, here and in the processes that have ended since."""
        self.collector.flush_data()
        arcs, self.arcs = self.arcs, {}
        folder = None if self.save_at_exit else _environ.get(CHILDREN)
        for name in _listdir(folder) if folder else ():
            with _open(f"{folder}/{name}", "rb") as file, contextlib.suppress(EOFError):
                merge(arcs, marshal.load(file))
            _remove(f"{folder}/{name}")
        return arcs

    def follow_fork(self) -> None:
        if _environ.get(CHILDREN) and not self.save_at_exit:
            self.become_child()

    def become_child(self) -> None:
        self.save_at_exit = _environ[CHILDREN]
        leave = os._exit

        def save_and_leave(status: int) -> NoReturn:
            self.save()
            leave(status)

        os._exit = save_and_leave
        atexit.register(self.save)

    def save(self) -> None:
        with contextlib.suppress(OSError), _open(f"{self.save_at_exit}/{_getpid()}", "xb") as file:
            marshal.dump(self.take(), file)


def trace_child_program() -> None:
    if sys.gettrace() is None:
        Tracer(_environ[ROOT]).become_child()
