import tempfile

import pytest

from tests.support import HOTLINE
from tests.terminal import Terminal


@pytest.fixture
def open_ui():
    """Starts Hotline in a project. A socket's path must be short, hence a folder of its own."""
    terminals = []
    with tempfile.TemporaryDirectory() as sockets:

        def start(project, *arguments, size=(80, 24), shows="failed"):
            terminal = Terminal(f"{sockets}/{len(terminals)}", project.path, project.env, size)
            terminals.append(terminal)
            command = arguments[: arguments[:1] == ("run",)]
            terminal.start(HOTLINE, *command, *project.ranker, *arguments[len(command) :])
            terminal.wait(shows)
            return terminal

        yield start
        for terminal in terminals:
            terminal.close()
