import re

from tests.support import MAX_C, MAX_COVERAGE, lcov, tap


def leave(ui):
    """Under the sanitizers, a clean exit also shows that nothing leaked."""
    ui.press("Q")
    ui.wait("status=0 restored=yes")


def test_opens_on_the_hottest_line(max_project, open_ui):
    ui = open_ui(max_project)
    screen = ui.wait("main", "1 failed  2 passed", "src/max.c  max()", "Add the code")
    assert re.search(r" 6  1\.00  1/1 0 +larger = a;", screen)
    assert re.search(r"2-5 +0\.71  max\.c:2", screen)
    assert "Run by the failing test and no passing one." in screen and "failing b_larger" in screen
    colours = ui.screen(colours=True)
    assert "48;5;229m 1.00" in colours and "38;5;176mreturn" in colours
    leave(ui)


def test_stepping_skips_checked_lines_and_marks_are_kept(max_project, open_ui):
    ui = open_ui(max_project)
    ui.press("n", "x", "H", "n")
    ui.wait("max.c:3  int larger = a;", "✓2-5")
    leave(ui)
    max_project.write({"src/max.c": "\n" + MAX_C}, age=-5)
    assert re.search(r"✓2-5 +0\.71  max\.c:3", open_ui(max_project).wait("✓"))


def test_formula_and_level(max_project, open_ui):
    ui = open_ui(max_project)
    ui.press("f", "d", "s", "Enter")
    ui.wait("dstar", "2.00  max.c:6", without="Rank by")
    ui.press("L")
    ui.wait("function", "0.00  twice")
    leave(ui)


def test_compare_marks_the_selected_line_in_each_column(max_project, open_ui):
    ui = open_ui(max_project, size=(120, 30))
    ui.press("n", "2")
    screen = ui.wait("ochiai", "dstar", "tarantula", "op2", "top 10: 100% same")
    assert len(re.findall(r"▶2-5 max\.c:2", screen)) == 4
    ui.press("f", "w", "o", "Enter")
    ui.wait("wong1", "▲1")
    ui.press("Enter")
    ui.wait("passed   wong1", "src/max.c  max()")
    leave(ui)


def test_focus_and_exclusion_change_the_ranking(max_project, open_ui):
    max_project.write(
        {"coverage/all.tap": tap(["a_larger"], ["b_larger", "doubles"]) + "# no twice\n"}
    )
    ui = open_ui(max_project)
    ui.press("4", "j", "Enter")
    ui.wait("no twice", "1 failed (focus)", "1.00  max.c:10")
    ui.press("x")
    ui.wait("excluded", "1.00  max.c:6", without="(focus)")
    leave(ui)


def test_search_go_to_line_and_help(max_project, open_ui):
    ui = open_ui(max_project)
    ui.type("/TWICE\r")
    ui.wait('Nothing matches "TWICE"')
    ui.type("/twice\r")
    ui.wait("twice()", "n next match")
    ui.press("Escape")
    ui.type(":4\r")
    ui.wait("The coverage has nothing for this line.")
    ui.press("z")
    ui.wait("? lists the keys")
    ui.press("?")
    ui.wait("the hottest line")
    leave(ui)


def test_the_editor_gets_the_path_as_one_argument_and_heat_follows_the_edit(project, open_ui):
    name = "a $(touch pwned); b.c"
    project.write(
        {name: MAX_C, "editor": 'echo "$1" > ../line; sed -i "1i int added;" "$2"\n'}, age=60
    ).commit()
    project.write(
        {"c.info": lcov(MAX_COVERAGE, name), "r.tap": tap(["a_larger", "doubles"], ["b_larger"])}
    )
    project.env["VISUAL"] = "sh editor"
    ui = open_ui(project)
    ui.press("e")
    assert re.search(r" 7  1\.00  1/1 0 +larger = a;", ui.wait(" 1+", "int added;"))
    assert project.read("../line") == "+6\n" and not (project.path / "pwned").exists()
    leave(ui)


def test_stale_source_gets_no_heat(max_project, open_ui):
    max_project.shell("rm -rf .git")
    ui = open_ui(max_project.write({"src/max.c": "\n\n" + MAX_C}, age=-5))
    assert "1/1" not in ui.wait("stale: rerun the tests", "1 warning")
    ui.press("w")
    ui.wait("does not fit its coverage")


def test_the_list_works_without_source(max_project, open_ui):
    max_project.shell("rm -rf .git src")
    ui = open_ui(max_project)
    ui.press("j", "Tab", "j")
    ui.wait("No source for this file.", "3 other lines")
    leave(ui)


def test_mouse(max_project, open_ui):
    ui = open_ui(max_project)
    ui.mouse(0, 15, 4)
    ui.wait("max.c:3  int larger = a;")
    ui.mouse(65, 15, 4)
    ui.wait("max.c:10  int twice")
    ui.mouse(0, 14, 23)
    ui.wait("the baseline")


def test_the_gan_toggles_and_says_what_moved(project, open_ui):
    rows = {f"bad{n}": [1, 2] + [3] * (n > 0) for n in range(3)}
    rows |= {f"good{n}": [1] + [2] * (n < 3) for n in range(40)}
    names = list(rows)
    project.write({"src/max.c": "int a;\nint b;\nint c;\n"}, age=60)
    project.write({"a.info": lcov(rows), "a.tap": tap(names[3:], names[:3])})
    ui = open_ui(project, "--by", "ochiai", shows="GAN off")
    ui.press("a")
    screen = ui.wait("GAN on", "Added 37 failing rows. 2 lines moved.")
    assert re.search(r"max\.c:2 +▲1", screen) and re.search(r"max\.c:3 +▼1", screen)
    ui.press("6")
    ui.wait("generator loss", "discriminator loss", "3 real rows and 37 generated", "bad2")
    ui.press("2", "A", "r", "e", "Enter")
    ui.wait("ochiai+gan", "ochiai+resample")
    ui.press("1", "a")
    ui.wait("GAN off", without="▲")
    leave(ui)


def test_the_gan_says_when_nothing_moved(max_project, open_ui):
    ui = open_ui(max_project, "--by", "ochiai")
    ui.press("a")
    ui.wait("No line moved.")
    ui.press("f", "b", "i", "l", "Enter")
    ui.wait("bilstm  GAN on", "No line moved", without="Training")
    leave(ui)


def test_walking_the_graph(max_project, open_ui):
    ui = open_ui(max_project, "--by", "ochiai", size=(120, 40))
    ui.press("3")
    screen = ui.wait("Why tests fail  5 lines", "▶max.c:6", "Features that mattered")
    assert re.search("▼larger|larger▼", screen) and "max.c:5 decides whether" in screen
    ui.press("j")
    ui.wait("▶max.c:7")
    ui.press("Tab", "m")
    ui.wait("weighed by attention", "Mask 0.")
    ui.press("H", "-", "-", "-", "-")
    ui.wait("1 line,")
    ui.press("H", "j", "o")
    ui.wait("4 lines,")
    ui.press("z")
    ui.wait("1 line,")
    ui.press("+", "s")
    ui.wait("Why max.c:", "2 lines,")
    ui.press("Enter")
    assert ui.wait("src/max.c  max()").count("●") == 2
    leave(ui)


def test_the_graph_in_ascii_and_with_the_mouse(max_project, open_ui):
    ui = open_ui(max_project, "--ascii", "--by", "ochiai", size=(80, 50))
    ui.press("3")
    rows = ui.wait(">max.c:6").splitlines()
    assert all(row.isascii() for row in rows)
    y = next(n for n, row in enumerate(rows) if "return larger" in row)
    ui.mouse(0, rows[y].index("return larger"), y)
    ui.wait(">max.c:7")
    leave(ui)


def test_commits_show_their_diff_with_heat(max_project, open_ui):
    ui = open_ui(max_project)
    ui.press("5")
    assert re.search(r"6  1\.00  \+ +larger = a;", ui.wait("Add the code", "@@"))
    ui.press("Tab", "j", "Enter")
    ui.wait("max.c:7  return larger;")
    leave(ui)


def test_stepping_through_separate_faults(project, open_ui):
    rows = {"a1": [1, 2], "a2": [1, 2], "b": [1, 3]} | {f"p{n}": [1, 4] for n in range(30)}
    project.write({"a.info": lcov(rows), "a.tap": tap(list(rows)[3:], list(rows)[:3])})
    ui = open_ui(project, shows="2 faults")
    ui.press("]", "]")
    ui.wait("Fault 2 of 2", "1 failed (focus)", "failing b")
    leave(ui)
