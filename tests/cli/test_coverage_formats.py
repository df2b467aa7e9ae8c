import gzip
import json
import random
import re

import pytest

from tests.support import MAX_C, MAX_COVERAGE, counts, lcov, places, runs, tap

RESULTS = tap(["a_larger", "doubles"], ["b_larger"])
GZOLTAR = {
    "spectra.csv": "name\norg.x$A#f(int,java.lang.String):3\norg.x$A$In#g():9\norg.x$A#h():3\n",
    "matrix.txt": "1 0 0 +\n0 1 1 -\n0 0 0 +\n",
    "tests.csv": "name,outcome,runtime,stacktrace\n"
    "T#a[1,2],PASS,1,\nT#b,FAIL,2,x, y\nT#c,PASS,3,\n",
}
RESAVINGS = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf16": lambda text: text.encode("utf-16"),
    "blank rows": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("resave", RESAVINGS)
@pytest.mark.parametrize("files", [{"a": lcov(MAX_COVERAGE), "b": RESULTS}, GZOLTAR])
def test_resaved_files_give_the_same_report(project, files, resave):
    project.write({f"clean/{name}": text for name, text in files.items()})
    project.write({f"saved/{name}": RESAVINGS[resave](text) for name, text in files.items()})
    assert project.rank("saved") == project.rank("clean")


@pytest.mark.parametrize("name", ["{}.info", "{}/lcov.info"])
def test_a_file_or_folder_a_test_equals_a_section_a_test(project, name):
    project.write({"all.info": lcov(MAX_COVERAGE), "r.tap": RESULTS, "each/notes.txt": "hello"})
    project.write({"each/" + name.format(t): lcov({"": c}) for t, c in MAX_COVERAGE.items()})
    assert project.rank("each", "r.tap") == project.rank("all.info", "r.tap")


def test_lcov_counts_of_any_size_and_version_2_records(project):
    record = """TN:t
        SF:a.cc\nVER:7\nFNL:0,1,2\nFNA:0,1,_ZN3box4openEi\nFN:4,5,shut
        DA:1,99999999999999999999999\nDA:2,-3\nDA:3,0,md5sum\nDA:4,4294967296\nDA:5,1.2e+10
        BRDA:1,e0,a > b, c,-\nMCDC:1,2,t,1,0,x\nLF:5\nend_of_record
        """
    report = project.write({"c": record, "r": tap([], ["t"])}).rank("c", "r")
    assert {e["line"]: (e["ef"], e["function"]) for e in report["elements"]} == {
        1: (1, "box::open(int)"),
        2: (1, "box::open(int)"),
        3: (0, None),
        4: (1, "shut"),
        5: (1, "shut"),
    }
    assert "Negative counts" in report["warnings"][0]


def test_piped_input(project):
    project.write({"r.tap": RESULTS})
    assert "src/max.c:6" in project.hotline("-", "r.tap", input=lcov(MAX_COVERAGE)).stdout


def test_gcov_json_agrees_with_gcov_and_merges_an_included_source(project):
    for name, call in {
        "b_larger": "max(1, 2)",
        "a_larger": "max(2, 1)",
        "doubles": "twice(1)",
    }.items():
        main = f'#include "../src/max.c"\nint main(void) {{ {call}; }}\n'
        project.write({"src/max.c": MAX_C, f"tests/{name}.c": main})
    project.shell(
        "mkdir coverage && cd tests && for t in b_larger a_larger doubles; do"
        " gcc --coverage -c $t.c"
        " && gcc --coverage $t.o -o $t && ./$t && gcov -bjt $t.gcda > ../coverage/$t.json; done"
    )
    report = project.write({"coverage/r.tap": RESULTS}).rank()
    printed = project.shell("cd tests && gcov -t b_larger.gcda").split("max.c")[-1]
    run_by_failing = {int(n) for n in re.findall(r"^ +[1-9]\d*\*?: +(\d+):", printed, re.M)}
    assert {e["line"] for e in report["elements"] if e["ef"]} == run_by_failing
    assert counts(report)["src/max.c:3"] == (1, 1)
    assert (places(report)[0], report["elements"][0]["function"]) == ("src/max.c:6", "max")
    assert report["left_out"]["test_code"] == 3


@pytest.mark.parametrize("options", ["", "--cov-branch"])
def test_coverage_py_contexts_agree_with_its_own_reader(project, options):
    import coverage

    project.write(
        {
            "signs.py": """
            LIMIT = 0
            class Sign:
                def of(self, n):
                    if n < LIMIT:
                        return 1
                    return 1
            def prepare():
                return Sign()
            """,
            "test_signs.py": """
            import pytest, signs
            @pytest.fixture
            def sign():
                return signs.prepare()
            @pytest.mark.parametrize("n", [-1, 1, 2])
            def test_sign(sign, n):
                assert sign.of(n) * n > 0
            @pytest.mark.skip
            def test_later():
                pass
            """,
        }
    )
    project.shell(f"pytest --cov=. --cov-context=test {options} --junitxml=junit.xml", check=False)
    report = project.rank()
    assert (runs(report), report["warnings"]) == ((2, 1, 1), [])
    assert (places(report)[0], report["elements"][0]["function"]) == ("signs.py:5", "Sign.of")
    data = coverage.CoverageData(str(project.path / ".coverage"))
    data.read()
    expected = {}
    for line, contexts in data.contexts_by_lineno(str(project.path / "signs.py")).items():
        tests = {context.rsplit("|")[0] for context in contexts if context}
        failing = sum("[-1]" in test for test in tests)
        expected[f"signs.py:{line}"] = (failing, len(tests) - failing)
    assert counts(report) == expected
    project.shell("gzip .coverage")
    assert counts(project.rank()) == expected


def test_gzoltar_merges_columns_of_one_line(project):
    report = project.write(GZOLTAR).rank(".")
    assert counts(report) == {"org/x/A.java:9": (1, 0), "org/x/A.java:3": (1, 1)}
    assert [e["function"] for e in report["elements"]] == ["A.In.g()", "A.f(int, String)"]


def test_old_gzoltar(project):
    project.write({"spectra": "org.x.A$In#3\nB#4\n", "matrix": "1 1 +\n0 1 -\n"})
    assert counts(project.rank(".")) == {"B.java:4": (1, 1), "org/x/A.java:3": (0, 1)}


def test_a_matrix_read_in_parts_counts_rows_and_names_the_bad_line(project):
    cells = random.Random(1).choices("01", k=3000)
    row = " ".join(cells)
    project.write({"spectra": "".join(f"A#{n + 1}\n" for n in range(3000))})
    project.write({"matrix": f"{row} +\n" * 1999 + f"{row} -\n"})
    expected = {f"A.java:{n}": (1, 1999) if c == "1" else (0, 0) for n, c in enumerate(cells, 1)}
    assert counts(project.rank(".")) == expected
    project.write({"matrix": f"{row} +\n" * 1999 + row[:99]})
    assert "matrix:2000: the row is cut off" in project.refusal(".")


@pytest.mark.parametrize(
    ("coverage", "message"),
    [
        (lcov({"": [1, 2]}), "merged over all tests"),
        (lcov({"suite": [1, 2]}), "merged over all tests"),
        (lcov({"x": [1], "y": [2]}), "no test name matches"),
        (lcov(MAX_COVERAGE)[:-14], "c:19: the file is cut off"),
        (lcov(MAX_COVERAGE)[:-17], "c:19: the file is cut off"),
        (lcov(MAX_COVERAGE).replace("DA:3,1", "DA:three"), 'c:4: "DA:three" is not valid lcov'),
        (gzip.compress(lcov(MAX_COVERAGE).encode())[:-12], "gzip data is cut off"),
        (json.dumps({"gcc_version": "12", "files": []})[:-2], "c:1: the JSON is cut off"),
        (gzip.compress(b"TN:a\n" + b"x" * (65 << 20), 1), "longer than the limit"),
        ("", "is empty"),
        ("hello", "is not coverage"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_unusable_coverage_is_refused_with_its_cause(project, coverage, message):
    assert message in project.write({"c": coverage, "r": RESULTS}).refusal("rank", "c", "r")


def test_half_of_the_input_is_refused(project):
    project.write({"c": lcov(MAX_COVERAGE), "r": RESULTS})
    assert "no verdicts" in project.refusal("c")
    assert "no coverage" in project.refusal("r")
    assert len(project.refusal().splitlines()) == 3


@pytest.mark.parametrize("to", ["lcov", "gzoltar"])
@pytest.mark.parametrize("files", [{"a": lcov(MAX_COVERAGE), "b": RESULTS}, GZOLTAR])
def test_exports_read_back_the_same(project, files, to):
    project.write({f"in/{name}": text for name, text in files.items()})
    project.hotline("export", "in", "--to", to, "--out", "out")
    assert project.rank("out") == project.rank("in")
