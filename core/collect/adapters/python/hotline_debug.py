"""The pytest plugin that runs one test under pdb, up to a line."""

from __future__ import annotations

import bdb
import os
import pdb
import sys
from collections.abc import Iterator
from types import FrameType

import pytest

PATH, _, LINE = os.environ["HOTLINE_BREAK"].rpartition(":")


class Debugger(pdb.Pdb):
    def stop_here(self, frame: FrameType) -> bool:
        """Nothing but the breakpoint stops it for the first time."""
        return self.has_stopped and super().stop_here(frame)

    def user_line(self, frame: FrameType) -> None:
        self.has_stopped = True
        super().user_line(frame)

    def set_quit(self) -> None:
        sys.stdout.flush()
        os._exit(0)

    has_stopped = False


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Iterator[None]:
    """pytest-cov would take the tracer over."""
    early_config.known_args_namespace.cov_source = []
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> None:
    config.option.numprocesses = 0
    test_file = config.rootpath / os.environ["HOTLINE_TEST"].partition("::")[0]
    if test_file.is_file():
        config.args = [str(test_file)]


def start_debugger() -> None:
    debugger = Debugger()
    debugger.reset()
    debugger.set_break(debugger.canonic(PATH), int(LINE))
    bdb.Bdb.set_trace(debugger, sys._getframe())


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items[:] = [item for item in items if item.nodeid == os.environ["HOTLINE_TEST"]]


# A line of a module runs when it is imported, so the debugger must be there first.
start_debugger()
