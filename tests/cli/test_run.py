"""The loop of `hotline run`, its faults and its store, with --each."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import time

import pytest

from tests.native import CALC_C, WRONG, built, first, marked, needs, run, stored
from tests.support import HOTLINE, Project, counts, runs

CASES = "./prog 3 2 3\n./prog 2 3 3\n./prog 5 5 5\n./prog fine\n"
COMPILERS = [pytest.param(name, marks=needs(name)) for name in ("gcc", "gcc-11", "clang")]


@pytest.fixture
def calc(project):
    return built(project).write({"cases": CASES}).commit()


def test_builds_runs_and_leaves_the_tree_alone(calc):
    report = run(calc, "--each", "cases")
    assert (runs(report), first(report)) == ((3, 1, 0), WRONG)
    assert calc.shell("git status --short; find . -name '*.gcda'") == ""
    assert calc.rank() == report


@pytest.mark.parametrize("compiler", COMPILERS[:2])
def test_lines_are_those_of_gcov(project, compiler):
    built(project, compiler=compiler).write({"cases": CASES})
    found = counts(run(project, "--each", "cases", "--with-tests"))
    expected = {}
    for case in CASES.splitlines():
        project.shell(f"rm -f */*.gcda; {case}; {compiler.replace('gcc', 'gcov')} -j */*.gcda")
        for name in ("calc", "main"):
            packed = (project.path / f"{name}.gcov.json.gz").read_bytes()
            for file in json.loads(gzip.decompress(packed))["files"]:
                for line in file["lines"]:
                    place = f"{file['file']}:{line['line_number']}"
                    expected[place] = expected.get(place, 0) + (line["count"] > 0)
    assert {place: sum(pair) for place, pair in found.items()} == expected


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("how", ["null", "abort", "overflow", "hang"])
def test_a_crash_has_coverage_up_to_its_line(project, compiler, how):
    built(project, compiler=compiler).write({"cases": f"./prog {how}\n./prog fine\n"})
    report = run(project, "--each", "cases", "--timeout", "0.5" if how == "hang" else "60")
    found = counts(report)
    assert runs(report) == (1, 1, 0)
    reached = marked("before") + marked({"null": "faults", "overflow": "overflows"}.get(how))
    assert {found[place][0] for place in reached} == {1}
    assert {found[place][0] for place in marked("after") + marked("never")} == {0}
    assert "in risky at " in stored(project, "output")[f"./prog {how}"]


def test_a_sanitizer_report_is_a_failure_with_coverage(project):
    built(project, flags="-fsanitize=address").write({"cases": "./prog heap\n./prog fine\n"})
    found = counts(run(project, "--each", "cases"))
    assert [found[place][0] for place in marked("faults") + marked("after")] == [1, 0, 0]
    assert "heap-buffer-overflow" in stored(project, "output")["./prog heap"]


def test_a_timeout_ends_the_whole_group_and_output_is_bounded(calc):
    calc.write({"cases": "(sleep 60 & echo $! >>pids; yes) & ./prog hang\n" + CASES})
    assert runs(run(calc, "--each", "cases", "--timeout", "0.5")) == (3, 2, 0)
    assert max(len(text or "") for text in stored(calc, "output").values()) < 70_000
    assert "sleep" not in calc.shell("for id in $(cat pids); do cat /proc/$id/cmdline; done", False)


def test_missing_killed_and_flaky_tests_are_told_apart(calc):
    flaky = "./prog 1 0 $(test -e once && echo 1 || echo 0; touch once)"
    calc.write({"cases": f"{CASES}./absent\nkill -9 $$\n{flaky}\n"})
    report = run(calc, "--each", "cases")
    assert (runs(report), report["flaky"]) == ((3, 1, 0), [flaky])
    assert "could not run (1): ./absent" in str(report["warnings"])
    assert "could not be saved (1): kill -9 $$" in str(report["warnings"])


def test_compiler_errors_are_shown_and_the_last_run_is_kept(calc):
    before = run(calc, "--each", "cases")
    calc.write({"src/calc.c": CALC_C + "int broken(\n"})
    assert "src/calc.c:41:1: error" in calc.refusal("run")
    assert counts(calc.rank()) == counts(before)


def test_stale_and_foreign_builds_are_refused(calc):
    calc.shell("make && cp prog old && sleep 0.05 && touch src/calc.c")
    assert "src/calc.c: has changed since" in calc.refusal("run", "--each", "cases", "--build", ":")
    calc.write({"src/calc.c": CALC_C.replace("2 * a", "a ? 2 : 3"), "old-cases": "./old fine\n"})
    assert "calc.gcno: is from another build" in calc.refusal("run", "--each", "old-cases")


def test_without_coverage_the_flags_are_named(project):
    project.write({"cases": "true\nfalse\n"})
    assert "--coverage -O0" in project.refusal("run", "--each", "cases")
    assert "found no CMake" in project.refusal("run")


def test_any_parallelism_gives_the_same_spectrum(calc):
    calc.write({"cases": "".join(f"./prog {n % 7} 3 {max(n % 7, 3)} # {n}\n" for n in range(30))})
    for jobs in ("1", "5"):
        run(calc, "--each", "cases", "-j", jobs)
        calc.hotline("export", "--to", "lcov", "--out", f"../out{jobs}")
    calc.shell("diff -r ../out1 ../out5")


def test_failures_go_first_and_can_run_by_themselves(calc):
    calc.write({"cases": "".join(f"echo {c[7:]} >>../log; {c}\n" for c in CASES.splitlines())})
    run(calc, "--each", "cases")
    calc.shell("rm ../log")
    run(calc)
    assert calc.shell("cat ../log; rm ../log").splitlines()[:2] == ["2 3 3", "3 2 3"]
    calc.write({"src/calc.c": "// Two more\n// lines.\n" + CALC_C})
    report = run(calc, "--failed")
    assert calc.read("../log") == "2 3 3\n2 3 3\n"
    assert (runs(report), counts(report)["src/calc.c:8"]) == ((3, 1, 0), (1, 2))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_resumes(calc, ending):
    wait = "touch ../waiting; until test -e ../go; do sleep 0.05; done; ./prog 9 1 9"
    calc.write({"cases": f"echo >>../log; sleep 0.6; ./prog 2 2 2\n{wait}\n{CASES}"})
    with subprocess.Popen([HOTLINE, "run", "--each", "cases"], cwd=calc.path, env=calc.env) as job:
        while not (calc.path / "../waiting").exists():
            assert job.poll() is None
            time.sleep(0.02)
        job.send_signal(ending)
    calc.write({"../go": ""})
    assert "only got as far as 1 test" in str(calc.rank()["warnings"])
    assert runs(run(calc, "--each", "cases")) == (5, 1, 0)
    assert calc.read("../log") == "\n"


def test_shards_load_together_and_missing_ones_are_named(calc):
    whole = run(calc, "--each", "cases")
    calc.shell(f"for i in 1 3; do {HOTLINE} run --shard $i/3 & done; wait")
    assert "Shards are missing (1): 2/3" in str(calc.rank()["warnings"])
    calc.hotline("run", "--shard", "2/3")
    assert calc.rank() == whole
    calc.shell("mkdir ../ci && cp .hotline/shard-* ../ci")
    assert calc.rank("../ci") == whole


def test_a_full_disk_keeps_the_last_run(calc):
    before = run(calc, "--each", "cases")
    said = calc.shell(f"trap '' XFSZ; prlimit --fsize=20000 {HOTLINE} run 2>&1; echo $?")
    assert said.endswith("\n1\n")
    assert calc.rank() == before


def test_shards_from_ci_open_in_another_clone(calc, tmp_path):
    calc.hotline("run", "--each", "cases")
    for shard in 1, 2:
        calc.hotline("run", "--shard", f"{shard}/2")
        calc.shell(
            f"mkdir -p ../shards/hotline-{shard} && mv .hotline/shard-* ../shards/hotline-{shard}"
        )
    calc.hotline("run")
    whole = calc.rank()
    calc.shell("git clone -q . ../clone")
    assert counts(calc.rank("-C", "../clone", tmp_path / "shards")) == counts(whole)


def test_a_store_that_came_with_a_clone_runs_nothing(calc, tmp_path):
    run(calc, "--each", "cases", "--build", "touch ../ran; make")
    os.remove(tmp_path / "ran")
    shutil.copytree(calc.path, tmp_path / "clone")
    clone = Project(tmp_path / "clone", tmp_path / "home")
    assert first(clone.rank()) == WRONG
    assert "found no CMake" in clone.refusal("run")
    assert not (tmp_path / "ran").exists()


def test_lines_follow_edits_of_uncommitted_source(calc):
    calc.write({"src/calc.c": "// One.\n" + CALC_C}, age=30)
    run(calc, "--each", "cases")
    calc.write({"src/calc.c": "// One.\n// Two.\n// Three.\n" + CALC_C})
    assert first(calc.rank()) == "src/calc.c:10"


def test_the_last_good_revision_needs_a_clean_green_run(calc):
    def last_good():
        return calc.shell("grep -ac $(git rev-parse HEAD) .hotline/store.db", False).strip() > "0"

    calc.write({"src/calc.c": CALC_C.replace("a; // wrong", "b;")})
    run(calc, "--each", "cases")
    assert not last_good()
    run(calc.commit())
    assert last_good()


def test_a_command_may_write_its_own_coverage(project):
    project.write(
        {
            "a.js": "one();\ntwo();\nthree();\n",
            "cobertura": '<coverage><class filename="a.js"><lines><line number="1" hits="1"/>'
            '<line number="2" hits="3"/><line number="3" hits="0"/></lines></class></coverage>',
            "profile": "mode: set\na.js:1.1,1.7 1 1\na.js:2.1,3.7 2 0\n",
            "lcov": "TN:other\nSF:a.js\nDA:3,1\nend_of_record\n",
            "cases": "cp cobertura $HOTLINE_COVERAGE; false\r\n\r\n# A remark.\r\n"
            "cp profile $HOTLINE_COVERAGE\r\ncp lcov $HOTLINE_COVERAGE\r\n",
        },
        age=60,
    )
    found = counts(run(project, "--each", "cases"))
    assert found == {"a.js:1": (1, 1), "a.js:2": (1, 0), "a.js:3": (0, 1)}


@needs("gdb")
def test_gdb_stops_at_the_top_suspect(calc):
    calc.write(
        {
            "../stops": calc.hotline(
                "run", "--each", "cases", "--format", "gdb", "--top", "1", *calc.ranker
            ).stdout
        }
    )
    assert "// wrong" in calc.shell("gdb -batch -x ../stops -ex run --args ./prog 2 3 3")


@pytest.mark.parametrize(
    "usage", ["-j 0", "--shard 3/2", "--timeout soon", "--each a -- b", "--by luck"]
)
def test_bad_usage(project, usage):
    project.refusal("run", *usage.split(), status=2)
