import pytest

from tests.support import MAX_C, MAX_COVERAGE, Project, counts, lcov, places, tap

SHIFTED = "#include <x.h>\n\n" + MAX_C


def first(report):
    return report["elements"][0]


@pytest.mark.parametrize(
    "path", ["/ci/job/src/max.c", "C:\\Agent\\SRC\\Max.c", "../src/max.c", "max.c"]
)
def test_paths_from_elsewhere_find_the_tracked_file(max_project, path):
    max_project.write({"coverage/all.info": lcov(MAX_COVERAGE, path)})
    assert places(max_project.rank("-C", "src"))[0] == "src/max.c:6"


def test_a_likeness_of_names_is_not_enough(project):
    project.write(
        dict.fromkeys(["util.c", "src/a.c", "src/b.c", "x/same.c", "y/same.c"], "int x;\n")
    ).commit()
    paths = ["/ci/src/a.c", "/ci/src/b.c", "/ci/vendor/util.c", "/usr/include/util.c", "same.c"]
    project.write({"c": lcov({"t": dict.fromkeys(paths, [1]), "u": {}}), "r": tap("u", "t")})
    report = project.rank("c", "r")
    assert places(report) == ["same.c:1", "src/a.c:1", "src/b.c:1", "vendor/util.c:1"]
    assert "ambiguous" in report["warnings"][0]


def test_spellings_of_one_file_are_merged(max_project):
    coverage = lcov({"b_larger": [3], "doubles": [11]}, "/a/src/max.c") + lcov({"a_larger": [3]})
    assert counts(max_project.write({"coverage/all.info": coverage}).rank())["src/max.c:3"] == (
        1,
        1,
    )


@pytest.mark.parametrize("committed", [False, True])
def test_lines_are_remapped_after_an_edit(max_project, committed):
    max_project.write({"src/max.c": SHIFTED.replace("b > a", "b >= a")}, age=-5)
    if committed:
        max_project.env["GIT_COMMITTER_DATE"] = "2099-01-01T00:00:00"
        max_project.commit("Edit")
    report = max_project.rank()
    assert (first(report)["line"], "stale" in first(report)) == (8, False)
    assert [e["line"] for e in report["elements"] if e.get("stale")] == [7]
    assert "remapped" in report["warnings"][0]


def test_coverage_of_uncommitted_code_is_not_remapped(max_project):
    shifted = {test: [line + 2 for line in lines] for test, lines in MAX_COVERAGE.items()}
    max_project.write(
        {"src/max.c": SHIFTED.replace("        larger = a", "        larger = +a")}, age=5
    )
    report = max_project.write({"coverage/all.info": lcov(shifted)}).rank()
    assert (first(report)["line"], report["warnings"]) == (8, [])
    assert "Changed, not yet committed." in first(report)["reasons"]


def test_a_changed_file_without_history_is_stale(max_project):
    max_project.shell("rm -rf .git")
    assert max_project.rank()["warnings"] == []
    report = max_project.write({"src/max.c": SHIFTED}, age=-5).rank()
    assert first(report)["stale"] and "Stale" in report["warnings"][0]


def test_rev_shows_that_revision(max_project):
    max_project.shell("git mv src lib")
    max_project.write({"lib/max.c": "int other;\n"}).commit("Move")
    assert "src/max.c:6  max       larger = a;" in max_project.hotline("--rev", "HEAD~1").stdout
    assert 'no commit "nope"' in max_project.refusal("--rev", "nope")


@pytest.mark.parametrize(
    "command", ["git worktree add -q ../copy", "git clone -q --depth 1 file://$PWD ../copy"]
)
def test_worktrees_and_shallow_clones(max_project, command):
    max_project.shell(command + " && cp -r coverage ../copy")
    assert "larger = a;" in max_project.hotline("-C", "../copy/src").stdout


def test_submodules(max_project, tmp_path):
    outer = Project(tmp_path / "outer", tmp_path / "home").write({"README": ""}).commit()
    outer.shell("git -c protocol.file.allow=always submodule -q add ../project deps/max")
    outer.commit().shell("cp -r ../project/coverage .")
    assert places(outer.rank("--rev", "HEAD"))[0] == "deps/max/src/max.c:6"
    assert (
        places(outer.write({"deps/max/src/max.c": SHIFTED}, age=-5).rank())[0]
        == "deps/max/src/max.c:8"
    )


@pytest.mark.parametrize("path", ["link.c", "../secret.c", "{}/secret.c"])
def test_files_outside_the_project_are_never_shown(project, tmp_path, path):
    (tmp_path / "secret.c").write_text("int password;\n")
    (project.path / "link.c").symlink_to("../secret.c")
    project.write(
        {"c.info": lcov({"a": [1], "b": []}, path.format(tmp_path)), "r.tap": tap("b", "a")}
    )
    report = project.commit().hotline().stdout
    assert ".c:1" in report and "password" not in report


def test_headers_of_other_libraries_are_left_out(max_project):
    lines = {"src/max.c": [2, 6], "/opt/lib/include/check.h": [4]}
    max_project.write({"coverage/all.info": lcov(MAX_COVERAGE | {"b_larger": lines})})
    report = max_project.rank()
    assert report["left_out"]["system"] == 1
    assert {element["file"] for element in report["elements"]} == {"src/max.c"}


def test_rust_functions_are_named_from_the_source(project):
    project.write({"lib.rs": "fn max() {\n    go();\n}\n"}, age=60).commit()
    record = "TN:t\nSF:lib.rs\nFN:1,_RNvCs1_2rs3max\nDA:2,1\nend_of_record\n"
    project.write({"a.info": record, "a.tap": tap([], ["t"])})
    assert project.rank()["elements"][0]["function"] == "max"
