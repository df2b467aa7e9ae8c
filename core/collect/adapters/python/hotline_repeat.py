"""The pytest plugin that runs one test for each request. pytest_repeat.c has the protocol."""

from __future__ import annotations

import json
import os
import resource
import select
import signal
from collections.abc import Iterator
from typing import Any

import hotline_switches
import pytest
from _pytest.runner import runtestprotocol


@pytest.hookimpl(hookwrapper=True)
def pytest_cmdline_main(config: pytest.Config) -> Iterator[None]:
    options = config.option
    if "PYTEST_CURRENT_TEST" not in os.environ:
        options.continue_on_collection_errors = True
        options.stepwise = options.usepdb = options.lf = False
        options.numprocesses, options.tbstyle = 0, "no"
    yield


def passes(item: pytest.Item, request: dict[str, Any]) -> bool:
    ended, running = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.setpgid(0, 0)
            resource.setrlimit(resource.RLIMIT_DATA, (request["megabytes"] << 20,) * 2)
            hotline_switches.use(request["switches"])
            reports = runtestprotocol(item, log=False)
            os.write(running, bytes([all(report.passed for report in reports)]))
        finally:
            os._exit(0)
    os.close(running)
    answer = os.read(ended, 1) if select.select([ended], [], [], request["timeout"])[0] else b""
    os.kill(-child if os.getpgid(child) == child else child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(ended)
    return answer == b"\1"


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool | None:
    if "PYTEST_CURRENT_TEST" in os.environ:
        return None
    items = {item.nodeid: item for item in session.items}
    answers = os.open(os.environ["HOTLINE_ANSWERS"], os.O_WRONLY)
    with open(os.environ["HOTLINE_REQUESTS"], encoding="utf-8") as requests:
        for request in map(json.loads, requests):
            item = items.get(request["test"])
            passed = item is not None and passes(item, request)
            os.write(answers, bytes([passed]))
    return True
