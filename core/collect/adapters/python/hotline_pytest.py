"""The pytest plugin that records each test's verdict and coverage. journal.h has the protocol."""

from __future__ import annotations

import faulthandler
import json
import os
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from itertools import chain
from types import FrameType
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

try:
    from hotline_imports import Imports
    from hotline_tracing import CHILDREN, ROOT, Arcs, Tracer, merge
except ModuleNotFoundError as missing:
    sys.exit(
        f"Hotline needs coverage.py in the tests' environment ({missing}). "
        f"Install it with:\n  {sys.executable} -m pip install coverage"
    )

TIMEOUT_SIGNAL = signal.SIGRTMAX - 3

# Tests may replace these.
_write, _dumps, _now, _exit, _getpid = (
    os.write,
    json.JSONEncoder().encode,
    time.monotonic,
    os._exit,
    os.getpid,
)


class Recorder:
    def __init__(self, orders: dict[str, Any]) -> None:
        self.orders = orders
        self.journal = os.open(orders["journal"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        self.children = tempfile.mkdtemp(dir=os.path.dirname(orders["journal"]))
        self.tracer = Tracer(orders["root"])
        self.imports = Imports()
        self.fixtures: dict[str, Arcs] = {}
        self.test: str | None = None
        self.started = 0.0
        self.process = _getpid()
        self.arcs: Arcs = {}
        self.reports: list[pytest.TestReport] = []
        self.debug = [os.getcwd(), sys.executable, "-m", "pytest"]
        os.environ[ROOT] = orders["root"]
        signal.signal(TIMEOUT_SIGNAL, self.time_out)

    def log(self, **record: object) -> None:
        _write(self.journal, (_dumps(record) + "\n").encode())

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Iterator[None]:
        """pytest-cov would take the tracer over."""
        early_config.known_args_namespace.cov_source = []
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Iterator[None]:
        self.debug += map(str, config.invocation_params.args)
        options = config.option
        options.maxfail, options.continue_on_collection_errors = 0, True
        options.stepwise = options.usepdb = options.lf = False
        if hasattr(options, "numprocesses") and not hasattr(config, "workerinput"):
            jobs = 1 if "alone" in self.orders else self.orders["jobs"]
            if jobs:
                options.numprocesses = jobs if jobs > 1 else 0
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        config = session.config
        files = {
            str(config.rootpath / name.partition("::")[0]) for name in self.orders.get("alone", ())
        }
        if files and all(map(os.path.isfile, files)):
            config.args = sorted(files)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.log(
                end=report.nodeid or "collection", verdict="unknown", output=report.longreprtext
            )

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        names = sorted(item.nodeid for item in items)
        if self.orders["shard_count"]:
            names = names[self.orders["shard"] - 1 :: self.orders["shard_count"]]
        wanted = set(self.orders.get("alone", names)) - set(self.orders["done"])
        first = set(self.orders["first"])
        items[:] = sorted(
            (item for item in items if item.nodeid in wanted),
            key=lambda item: item.nodeid not in first,
        )
        if os.environ.get("PYTEST_XDIST_WORKER", "gw0") == "gw0":
            self.log(plan=len(items))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool | None:
        self.imports.add(self.tracer.take())
        if "alone" not in self.orders:
            return None
        for item in session.items:
            self.run_alone(item)
        return True

    def run_alone(self, item: pytest.Item) -> None:
        """A child starts with nothing that another test has cached or changed."""
        self.log(start=item.nodeid)
        child = os.fork()
        if child == 0:
            self.process = _getpid()
            self.begin(item)
            if item.nodeid in self.orders["crashed"]:
                self.stream_lines(item.nodeid)
            runtestprotocol(item)
            self.end(item)
            _exit(0)
        if os.waitpid(child, 0)[1] != 0:
            self.log(end=item.nodeid, verdict="failed", debug=self.debug)

    def stream_lines(self, name: str) -> None:
        """Slow, but what it has logged survives a crash."""
        seen: set[tuple[str, int]] = set()

        def trace(frame: FrameType, event: str, argument: object) -> Any:
            place = frame.f_code.co_filename, frame.f_lineno
            if not place[0].startswith(self.orders["root"] + "/") or "-packages/" in place[0]:
                return None
            if event == "line" and place not in seen:
                seen.add(place)
                self.log(
                    cover=name,
                    lines=self.imports.credit({place[0]: {(0, place[1])}}),
                    arcs={place[0]: [0, place[1]]},
                )
            return trace

        faulthandler.disable()
        sys.settrace(trace)

    def begin(self, item: pytest.Item) -> None:
        self.tracer.take()
        self.test, self.started, self.arcs, self.reports = item.nodeid, _now(), {}, []
        os.environ[CHILDREN] = self.children

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self.log(start=item.nodeid)
        self.begin(item)
        yield
        self.end(item)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[object]) -> Iterator[None]:
        """A shared fixture runs for the first test that needs it, but counts for all of them."""
        is_shared = fixturedef.scope != "function"
        if is_shared:
            merge(self.arcs, self.tracer.take())
        yield
        if is_shared:
            self.fixtures[fixturedef.argname] = self.tracer.take()
            merge(self.arcs, self.fixtures[fixturedef.argname])

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if self.test:
            self.reports.append(report)

    def end(self, item: pytest.Item) -> None:
        failures = [report for report in self.reports if report.failed]
        verdict = "skipped" if any(report.skipped for report in self.reports) else "passed"
        output = "\n".join(report.longreprtext for report in failures)
        if self.reports:
            output += "".join(f"\n{title}\n{text}" for title, text in self.reports[-1].sections)
        for name in getattr(item, "fixturenames", ()):
            merge(self.arcs, self.fixtures.get(name, {}))
        self.log_end("failed" if failures else verdict, output)

    def log_end(self, verdict: str, output: str, last: bool = False) -> None:
        arcs = merge(self.arcs, self.tracer.take())
        os.environ.pop(CHILDREN, None)
        self.imports.add(
            {path: found for path, found in arcs.items() if path not in self.imports.ran}
        )
        self.log(
            end=self.test,
            verdict=verdict,
            output=output,
            last=last,
            debug=self.debug if verdict == "failed" else [],
            lines=self.imports.credit(arcs),
            arcs={path: list(chain.from_iterable(found)) for path, found in arcs.items()},
        )
        self.test = None

    def time_out(self, number: int, frame: FrameType | None) -> None:
        limit = self.orders["timeout"]
        if self.test and self.process == _getpid() and _now() - self.started > limit * 0.9:
            stack = [
                entry
                for entry in traceback.extract_stack(frame)
                if "/_pytest/" not in entry.filename and "/pluggy/" not in entry.filename
            ]
            self.log_end(
                "failed",
                "".join(traceback.format_list(stack)) + f"Timed out after {limit:g} s",
                last=True,
            )
        elif self.test and self.process == _getpid():
            self.log(abandon=self.test)
        _exit(1)


def pytest_addoption(pluginmanager: pytest.PytestPluginManager) -> None:
    """This is the first hook of all, so conftest.py and what it imports are traced too."""
    # A test may run pytest itself.
    if "PYTEST_CURRENT_TEST" not in os.environ:
        with open(os.environ["HOTLINE_ORDERS"], encoding="utf-8") as orders:
            pluginmanager.register(Recorder(json.load(orders)), "hotline")
