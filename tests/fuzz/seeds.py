"""A few good inputs for each fuzzer, as lists of the files that it reads."""

import json
import re

import coverage

from tests.models import CROSSING, tiny_bert
from tests.support import MAX_C, MAX_COVERAGE, ROOT, lcov, tap

SEPARATOR = b"\n~~~~\n"
TAP = tap(["a_larger", "doubles"], ["b_larger"])
LCOV = lcov(MAX_COVERAGE).replace("DA:2,1", "FN:2,8,max\nFNDA:1,max\nBRDA:5,0,1,1\nDA:2,1")
JUNIT = """<?xml version="1.0"?><testsuites><testsuite name="s">
<testcase name="doubles"><skipped/></testcase>
<testcase classname="c" name="b_larger"><failure message="no">src/max.c:6: \x1b[1mno</failure>
</testcase><testcase name="a_larger" status="run"><flakyFailure/>
<system-out><![CDATA[x]]></system-out></testcase>
</testsuite></testsuites>"""
OUTPUT = """1..2
[ RUN      ] s.t
t.c:3:test_a:FAIL: no
not ok 1 - a # TODO
  File "a.py", line 3, in f
\tat org.x.Foo$1.bar(Foo.java:12)
    #0 0x4f in _ZN1a1bEv /src/a.cc:4:2
main.f()
\t/go/a.go:7 +0x1d
"""
ONE_FAILED = "not ok 1 - a\nok 2 - b\n"
GCOV_JSON = json.dumps(
    {
        "gcc_version": "12",
        "format_version": "1",
        "files": [
            {
                "file": "a.c",
                "functions": [{"name": "f", "start_line": 1, "end_line": 3}],
                "lines": [{"line_number": 2, "count": 1, "branches": [{"count": 1}]}],
            }
        ],
    }
)
COBERTURA = """<coverage><sources><source>/s</source></sources><packages><package><classes>
<class filename="a.c"><methods><method name="f"><lines><line number="2" hits="1"/></lines></method>
</methods><lines><line number="2" hits="1"/></lines></class>
</classes></package></packages></coverage>"""


def made_by_tools(project):
    project.write(
        {
            "a.c": MAX_C + "int main(int n) { return max(1, n) < n; }",
            "each": "./a\n./a 1\n",
            "text.csv": "label,text\n" + "0,a b\n1,b c\n" * 4,
            "crossing.smv": CROSSING,
        }
    )
    project.shell("cc --coverage -w -c a.c && cc --coverage a.o -o a && ./a")
    project.hotline("run", "--each", "each")
    project.hotline("rnn", "train", "text.csv", "--units", "2", "--clusters", "2", "--out", ".")
    project.hotline("smv", "dataset", "--generated", "2", "--out", ".")
    data = coverage.CoverageData(str(project.path / "covered"))
    for name in "ab":
        data.set_context(f"{name}|run")
        data.add_arcs({"a.py": [(-1, 1), (1, ord(name))]})
    data.write()
    read = lambda *names: [(project.path / name).read_bytes() for name in names]  # noqa: E731
    trace = project.hotline("smv", "predict", "crossing.smv").stdout
    tiny_bert(project, width=2)
    return {
        "gcov": [read("a.gcno", "a.gcda")],
        "run-file": [read(".hotline/run.db")],
        "coverage-py": [[*read("covered"), ONE_FAILED]],
        "extraction": [[project.read("extraction.jsonl").replace('"label":0', '"label":1', 2)]],
        "classifier": [read("model.safetensors", "vocabulary.txt")],
        "bert": [read("bert/config.json", "bert/model.safetensors")],
        "dataset": [read("dataset.csv")],
        "nusmv": [
            [re.sub(r"\S+ (true|false): \w+ (.*)", r"-- specification \2 is \1", trace)],
            [
                '<counter-example desc="CTL"><node><state><value variable="control.quiet">2</value>'
                "</state><input/></node><loops>1</loops></counter-example>"
            ],
        ],
    }


def write_seeds(project, folder):
    """Writes them in a folder for each fuzzer."""
    hidden = {
        "hidden": [[0, 1], [1, 0]],
        "predicted": 0,
        "label": 1,
        "tokens": ["a", "b"],
        "probabilities": [0.9, 0.1],
    }
    models = json.loads((ROOT / "tests/fixtures/models.json").read_text())
    seeds = made_by_tools(project) | {
        "lcov": [[LCOV, TAP], [LCOV, "--- b_larger\n" + OUTPUT[OUTPUT.index("  File") :]]],
        "gcov-json": [[GCOV_JSON, GCOV_JSON, ONE_FAILED]],
        "cobertura-go": [[COBERTURA, "mode: set\nx/a.go:3.1,5.2 2 1\n", ONE_FAILED]],
        "junit": [[LCOV, JUNIT]],
        "tap": [
            [
                LCOV,
                "TAP version 14\n# Subtest: s\n    ok 1 - t # SKIP\n    1..1\n"
                + TAP
                + "  ---\n  at: a.c:3\n  ...\n",
            ]
        ],
        "gzoltar": [
            [
                "1 0 -\n0 1 +\n",
                "name\norg.x$A#f(int):3\norg.x$A$B#g():4\n",
                "name,outcome,runtime,stacktrace\nT#a,FAIL,1,at org.x.A.f(A.java:3)\nT#b,PASS,1,\n",
            ]
        ],
        "test-output": [[OUTPUT]],
        "source": [
            ["//a.c\n" + MAX_C],
            ["#a.py\ndef f(a):\n for b in a:\n  if b: return f(b.c)\n"],
            ["//a.go\nfunc f(a int) int { b := a; switch b { case 1: b++ }; return b }"],
            ["//a.java\nclass A { int f(int a) { try { a += g(a); } finally { } return a; } }"],
        ],
        "samples": [['Label;Text;split\n0;"a b";train\n1;b c;test\n', "2 2\na 1 2\nb 3 4\n"]],
        "hidden-states": [[f"{json.dumps(hidden)}\n" * 3]],
        "model": [
            [CROSSING],
            *[[case["model"]] for case in models[:4]],
            [
                "MODULE main DEFINE d := [1, 2]; VAR w : signed word[3]; a : array 0..1 of "
                "m(self);\n"
                "SPEC NAME n := resize(w << 1, 2) :: word1(a[0].b) = 0ub3_1 PSLSPEC x\n"
                "MODULE m(p) ISA i CONSTANTS c; MODULE i VAR b : boolean; INVAR abs(p.d[1]) > 1"
            ],
        ],
    }
    for name, cases in seeds.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, files in enumerate(cases):
            parts = [part.encode() if isinstance(part, str) else part for part in files]
            (folder / name / f"seed-{number}").write_bytes(SEPARATOR.join(parts))
    return list(seeds)
