import os
import signal
import time

import pytest

from tests.support import MAX_C


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, signal.SIGABRT])
def test_the_terminal_is_restored_after_a_signal(max_project, open_ui, number):
    ui = open_ui(max_project)
    os.kill(ui.program_id(), number)
    if number == signal.SIGABRT:
        ui.wait("Aborted")
    ui.wait("restored=yes")
    assert ui.tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{mouse_any_flag}") == "0 1 0\n"


def test_closing_the_terminal_ends_the_program(max_project, open_ui):
    ui = open_ui(max_project)
    program = ui.program_id()
    ui.tmux("new-window", ";", "kill-window", "-a")
    deadline = time.monotonic() + 20
    while os.path.exists(f"/proc/{program}/exe"):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_suspend_and_resume(max_project, open_ui):
    ui = open_ui(max_project)
    ui.press("C-z")
    ui.wait("Stopped")
    ui.type("fg\n")
    ui.wait("1 source")
    ui.press("n")
    ui.wait("max.c:2  int max")


def test_an_error_is_printed_after_the_screen_is_gone(project, open_ui):
    open_ui(project, "missing.info", shows="status=1 restored=yes").wait(
        "missing.info: No such file"
    )


def test_no_color_and_ascii(max_project, open_ui):
    max_project.env["NO_COLOR"] = "1"
    ui = open_ui(max_project, "--ascii")
    assert ui.wait("@1.00").isascii() and "8;5;" not in ui.screen(colours=True)


def test_a_users_theme(max_project, open_ui):
    themes = "../home/config/hotline/themes"
    max_project.write({f"{themes}/own.json": '{"base": "light", "keyword": {"fg": 99}}'})
    ui = open_ui(max_project, "--theme", "own")
    ui.wait("return")
    assert "38;5;99mreturn" in ui.screen(colours=True) and "48;5;52m" in ui.screen(colours=True)
    max_project.write({f"{themes}/bad.json": '{\n"keyword": }'})
    open_ui(max_project, "--theme", "bad", shows="status=1").wait("bad.json:2")


def test_source_cannot_drive_the_terminal(max_project, open_ui):
    hostile = MAX_C.replace("The larger", "\x1b]0;owned\x07\b\u202e漢字\t")
    ui = open_ui(max_project.write({"src/max.c": hostile}, age=60), size=(120, 24))
    ui.wait("// \ufffd]0;owned\ufffd\ufffd\ufffd漢字")


def test_keys_from_the_config_file(max_project, open_ui):
    max_project.write({"../home/config/hotline/config": "[keys]\nctrl-n = n\nn = none\n"})
    ui = open_ui(max_project)
    ui.wait("Ctrl-N next")
    ui.press("n")
    ui.wait("n does nothing here")
    ui.press("C-n")
    ui.wait("max.c:2  int max")
