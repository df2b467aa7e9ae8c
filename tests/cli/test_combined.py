import json
import re

import pytest

from tests.cli.test_learning import write_bug
from tests.support import lcov, places, tap

STEPS = "".join(f"    n += {k};\n" for k in range(6))
SOURCE = f"int f(int n) {{\n{STEPS}    return n;\n}}\n"
TIE = {"a.info": lcov({"bad": range(2, 8), "good": [8]}, "a.c"), "a.tap": tap(["good"], ["bad"])}


@pytest.fixture(autouse=True)
def default_ranker(project):
    project.ranker = []


def top(project, *arguments):
    first = project.rank(*arguments)["elements"][0]
    assert first["rank_worst"] == 1
    return first["line"], " ".join(first["reasons"])


def edit(project, old, new, subject=None):
    project.write({"a.c": project.read("a.c").replace(old, new)}, age=30)
    project.shell("git add --renormalize .")
    if subject:
        project.commit(subject)


@pytest.fixture
def tied(project):
    """Six lines that coverage cannot tell apart, committed long ago."""
    project.env |= {"GIT_COMMITTER_DATE": "2020-01-01T00:00:00"}
    project.write({"a.c": SOURCE, ".gitignore": "*.info\n*.tap\n"}, age=60).commit()
    del project.env["GIT_COMMITTER_DATE"]
    return project


def test_an_uncommitted_change_breaks_a_tie(tied):
    edit(tied, "+= 3", "-= 3")
    line, why = top(tied.write(TIE))
    assert line == 5 and "not yet committed" in why
    assert tied.rank()["ranker"] == "combined"


def test_a_recent_change_breaks_a_tie_even_after_a_rename(tied):
    edit(tied, "+= 2", "-= 2", "Subtract")
    edit(tied, "    ", "\t", "Use tabs")
    tied.shell("git mv a.c b.c")
    tied.commit("Rename").write(TIE | {"a.info": TIE["a.info"].replace("a.c", "b.c")})
    blamed = tied.shell("git blame -w -l -L4,4 b.c")[:40]
    for _ in ("blamed", "cached"):
        line, why = top(tied)
        assert line == 4 and f"Changed in {blamed[:7]}" in why
    commits = json.loads(tied.hotline("commits", "--format", "json").stdout)["commits"]
    assert {"id": blamed, "summary": "Subtract"}.items() <= next(
        commit for commit in commits if commit["lines"] == [{"file": "b.c", "line": 4}]
    ).items()


def test_since_the_last_good_revision(tied):
    tied.shell("git tag good")
    edit(tied, "+= 1", "-= 1")
    tied.write({"limits.json": "{}"}).commit("Subtract").write(TIE)
    line, why = top(tied, "--since", "good")
    assert line == 3 and "when the tests passed" in why
    assert "cannot see (1): limits.json" in tied.rank("--since", "good")["warnings"][0]
    assert "Subtract" in tied.hotline("commits", "--since", "good").stdout.splitlines()[1]
    assert "has no commit" in tied.refusal("rank", "--since", "nothing")


def test_blame_agrees_with_git_across_merges(tied):
    who = "git -c user.name=Sample -c user.email=sample@example.invalid"
    tied.shell("git checkout -qb side")
    edit(tied, "+= 0", "*= 7", "Side")
    tied.shell("git checkout -q main")
    edit(tied, "+= 5", "*= 9", "Main")
    tied.shell(f"{who} merge -q side")
    report = tied.write(TIE).hotline("commits", "--format", "json", "--top", 0)
    ours = {p["line"]: c["id"] for c in json.loads(report.stdout)["commits"] for p in c["lines"]}
    gits = re.findall(r"^(\w{40}) \d+ (\d+)", tied.shell("git blame -w -p -L2,7 a.c"), re.M)
    assert ours == {int(line): commit for commit, line in gits}


def test_a_stack_frame_breaks_a_tie(tied):
    line, why = top(tied.write(TIE | {"a.tap": TIE["a.tap"] + "# #0 in f /ci/x/a.c:6\n"}))
    assert line == 6 and "stack trace ends here" in why


def test_a_branch_breaks_a_tie(tied):
    rows = (
        f"TN:{name}\nSF:a.c\nDA:2,1\nDA:3,1\nDA:4,1\n"
        f"BRDA:3,0,{int(name == 'bad')},1\nend_of_record\n"
        for name in ("bad", "a", "b", "c")
    )
    line, why = top(tied.write({"a.info": "".join(rows), "a.tap": tap("abc", ["bad"])}))
    assert line == 3 and "One of its branches" in why


TRACE = 'Traceback:\n  File "/ci/p/m.py", line 4, in g\n  File "/ci/p/m.py", line 2, in f\nError\n'
JUNIT = f'<testsuite><testcase name="t"><failure>{TRACE}</failure></testcase></testsuite>'


@pytest.mark.parametrize("text", [JUNIT, "Installing\n" + TRACE], ids=["JUnit", "log"])
def test_without_coverage_frames_and_changes_rank(project, text):
    code = "def f():\n    return 1 / 0\ndef g():\n    return f()\n"
    project.write({"m.py": code, "n.py": "a = 1\n"}, age=60).commit()
    assert places(project.write({"ci.txt": text}).rank("ci.txt")) == ["m.py:2", "m.py:4"]
    report = project.write({"n.py": "a = 2\n"}, age=30).rank("ci.txt")
    assert "n.py:1" in places(report)
    assert any("evidence is weak" in warning for warning in report["warnings"])


def test_separate_faults_are_ranked_apart(project):
    rows = {"a1": [1, 2], "a2": [1, 2], "b": [1, 3]} | {f"p{n}": [1, 4] for n in range(30)}
    project.write({"a.info": lcov(rows), "a.tap": tap(list(rows)[3:], list(rows)[:3])})
    assert [(f["line"], f["tests"]) for f in project.rank()["faults"]] == [
        (2, ["a1", "a2"]),
        (3, ["b"]),
    ]
    assert top(project, "--fault", 2)[0] == 3
    assert "2 separate faults" in project.hotline("rank").stdout


def test_one_fault_is_not_split(project):
    rows = {"a": [1, 2], "b": [1, 3], "p": [1], "q": [4]}
    project.write({"a.info": lcov(rows), "a.tap": tap("pq", "ab")})
    assert project.rank()["faults"] == []


def test_fitting_learns_what_marks_the_faults(project):
    for n in range(12):
        write_bug(project, f"corpus/{'xyz'[n % 3]}-{n}", n)
        trace = project.read(f"corpus/{'xyz'[n % 3]}-{n}/faults.txt")
        results = f"corpus/{'xyz'[n % 3]}-{n}/a.tap"
        project.write({results: project.read(results).replace("- t0\n", f"- t0\n# {trace}")})
    table = project.hotline("fit", "corpus", "--out", "w.json").stdout
    assert json.loads(project.read("w.json"))["on the stack"] > 2
    assert re.search(r"combined +12\.0", table)
