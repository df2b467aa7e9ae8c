"""Running and debugging tests from the UI."""

from tests.cli.test_probe import c_project
from tests.cli.test_run_c import harness
from tests.cli.test_run_python import PRICES, shop
from tests.native import CALC_C, built, needs, run


def test_run_ranks_while_it_collects_and_escape_stops_it(project, open_ui):
    cases = (
        "./prog 2 3 3\nsleep 0.6; ./prog 3 2 3\n"
        "until test -e ../go; do sleep 0.05; done; ./prog fine\n"
    )
    terminal = open_ui(built(project).write({"cases": cases}), "run", "--each", "cases")
    terminal.wait("1 failed  1 passed", "calc.c:7", "Running the tests")
    terminal.press("Escape")
    terminal.wait("r carries on")
    project.write({"../go": ""})
    terminal.press("r")
    terminal.wait("each line of cases")
    terminal.press("Enter")
    terminal.wait("1 failed  2 passed", without="warning")


def test_rerun_shows_errors_and_then_the_fix(project, open_ui):
    run(built(project).write({"cases": "./prog 2 3 3\n./prog 3 2 3\n"}), "--each", "cases")
    terminal = open_ui(project)
    project.write({"src/calc.c": CALC_C + "int broken(\n"})
    terminal.press("r", "Enter")
    terminal.wait("The tests did not run", "error")
    project.write({"src/calc.c": CALC_C.replace("a; // wrong", "b;")})
    terminal.press("q", "r", "j", "Enter")
    terminal.wait("0 failed  2 passed")


@needs("gdb")
def test_gdb_stops_in_the_failing_case(project, open_ui):
    run(harness(project, "ok - %s", "not ok - %s"), "--", "./prog")
    terminal = open_ui(project)
    terminal.press("n", "n", "d")
    terminal.wait("larger (a=2, b=3)", "(gdb)")
    terminal.type("quit\n")
    terminal.wait("1 failed  3 passed")
    assert project.shell("find . -name '*.gcda'") == ""


def test_pdb_stops_in_the_failing_test(project, open_ui):
    run(shop(project, PRICES))
    terminal = open_ui(project)
    terminal.press("d")
    terminal.wait("# wrong", "(Pdb)")
    terminal.type("p amount * 777\n")
    terminal.wait("-777")
    terminal.type("q\n")
    terminal.wait("1 failed  2 passed")


def test_probes_stream_into_the_ranking(project, open_ui):
    ui = open_ui(c_project(project), size=(120, 40))
    ui.press("p")
    ui.wait("Probe the suspects?", "each line of cases")
    ui.press("Enter")
    ui.wait("The probes are done", seconds=60)
    ui.press("H")
    ui.wait("makes the failing test pass", "+ if (n >= most + 1)")
    ui.press("Q")
    ui.wait("status=0 restored=yes")
