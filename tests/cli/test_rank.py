import csv
import io
import json
from math import sqrt

import pytest

from tests.support import CORPUS, lcov, places, tap

ef, ep, nf, np = 2, 3, 1, 7
F, P = ef + nf, ep + np
FORMULAS = {
    "ochiai": ef / sqrt(F * (ef + ep)),
    "ochiai2": ef * np / sqrt((ef + ep) * (nf + np) * F * P),
    "tarantula": (ef / F) / (ef / F + ep / P),
    "jaccard": ef / (F + ep),
    "dstar": ef**2 / (ep + nf),
    "dstar3": ef**3 / (ep + nf),
    "gp02": 2 * (ef + sqrt(np)) + sqrt(ep),
    "gp03": sqrt(abs(ef**2 - sqrt(ep))),
    "gp13": ef * (1 + 1 / (2 * ep + ef)),
    "gp19": ef * sqrt(abs(ep - ef + nf - np)),
    "ample": abs(ef / F - ep / P),
    "naish1": -1,
    "naish2": ef - ep / (P + 1),
    "op2": ef - ep / (P + 1),
    "wong1": ef,
    "russell-rao": ef / (F + P),
    "binary": 0,
    "barinel": ef / (ef + ep),
}


def test_every_formula_to_full_precision(project):
    failing = {f"f{n}": [1] * (n < ef) + [2] for n in range(F)}
    passing = {f"p{n}": [1] * (n < ep) for n in range(P)}
    project.write({"c": lcov(failing | passing), "r": tap(passing, failing)})
    for name, expected in FORMULAS.items():
        report = project.rank("c", "r", "--by", name)
        scores = {e["line"]: e["score"] for e in report["elements"]}
        assert (report["ranker"], scores[1]) == (name, expected)
        assert name != "dstar" or scores[2] == F**2 / 0.5


def test_ties_levels_and_top(max_project):
    ranks = [(e["line"], e["rank_best"], e["rank_worst"]) for e in max_project.rank()["elements"]]
    assert ranks == [(6, 1, 1), (2, 2, 5), (3, 2, 5), (5, 2, 5), (7, 2, 5), (10, 6, 7), (11, 6, 7)]
    functions = max_project.rank("--level", "function")["elements"]
    assert [(e["function"], e["line"]) for e in functions] == [("max", 6), ("twice", 10)]
    assert places(max_project.rank("--level", "file")) == ["src/max.c:6"]
    text = max_project.hotline("--by", "ochiai", "--top", "2").stdout
    assert "src/max.c:6  max       larger = a;" in text and "3 more in that tie" in text


def test_hostile_names_stay_text_in_every_format(project):
    path = '=cmd|"x",\x1b[2J\u202e.c'
    project.write({"c": lcov({"a": [1], "b": [2]}, path), "r": tap("a", "b")})
    out = {
        f: project.hotline("c", "r", "--format", f).stdout for f in ("text", "json", "csv", "sarif")
    }
    assert not any("\x1b" in text or "\u202e" in text for text in out.values())
    assert json.loads(out["json"])["elements"][0]["file"] == path
    assert next(csv.DictReader(io.StringIO(out["csv"])))["file"] == '\'=cmd|"x",\ufffd[2J\ufffd.c'
    (result,) = json.loads(out["sarif"])["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%3Dcmd%7C%22x%22%2C%1B%5B2J%E2%80%AE.c"},
        "region": {"startLine": 2},
    }


def test_test_code_is_judged_by_folder_or_by_what_it_defines(project):
    sources = {
        "tests/helper.c": "int helper;\nint other;\n",
        "src/MannWhitneyUTest.java": "class MannWhitneyUTest {\n double u() { return 0; } }\n",
        "src/main/java/test/Kit.java": "class Kit {\n int x; }\n",
        "pkg/test_db.py": "import db\ndef test_opens(): pass\n",
        "pkg/test_ping.py": "import db\ndef test_connection(): pass\n",
        "lib.rs": "fn one() -> u8 { 1 }\n#[cfg(test)] mod tests { fn helper() {} }\n",
        "box_test.cc": "int helper() { return 1; }\nTEST(Box, Opens) { }\n",
    }
    covered = dict.fromkeys(
        [*sources, "gone/FooTest.java", "gone/UTest.java", "/usr/include/x.h"], [1, 2]
    )
    names = ["test_opens", "gone.FooTest#a"]
    project.write(sources).write(
        {"c": lcov(dict.fromkeys(names, covered)), "r": tap(names[:1], names[1:])}
    )
    report = project.rank("c", "r")
    product = [
        "gone/UTest.java",
        "pkg/test_ping.py",
        "src/MannWhitneyUTest.java",
        "src/main/java/test/Kit.java",
    ]
    assert set(places(report)) == {f"{p}:{n}" for p in product for n in (1, 2)} | {"lib.rs:1"}
    assert report["left_out"] == {"test_code": 9, "system": 2, "excluded": 0}
    assert len(project.rank("c", "r", "--with-tests")["elements"]) == 18


def test_included_and_excluded_paths_can_be_saved(project):
    covered = dict.fromkeys(["src/a.c", "src/gen/b.c", "vendor/c.c"], [1])
    project.write({"c.info": lcov({"a": covered, "b": {}}), "r.tap": tap("b", "a")}).commit()
    assert places(project.rank("--include", "src", "--exclude", "gen/")) == ["src/a.c:1"]
    assert not (project.path / ".hotline").exists()
    project.rank("--exclude", "src/*.c", "--save")
    assert places(project.rank()) == ["vendor/c.c:1"]
    assert project.shell("git status --porcelain") == ""
    project.rank("--save")
    assert len(places(project.rank())) == 3


@pytest.mark.parametrize(
    "arguments",
    [
        "rank --by nothing",
        "rank --top -1",
        "rank --level word",
        "rank --frobnicate",
        "eval",
        "export",
    ],
)
def test_bad_usage(max_project, arguments):
    assert "--help" in max_project.refusal(*arguments.split(), status=2)


def test_eval_measures_each_bug_and_group(project):
    coverage = {"c": lcov({"a": [1, 2, 3, 4], "b": [2, 3, 4]}, "a.c"), "r": tap("b", "a")}
    for bug, faults in {"one": "a.c:1\n", "two": "a.c:3 omission\r\n\r\na.c:99\r\n"}.items():
        project.write(
            {f"bugs/{bug}/{n}": text for n, text in (coverage | {"faults.txt": faults}).items()}
        )
    report = json.loads(
        project.hotline("eval", "bugs", "--by", "ochiai,wong1", "--format", "json").stdout
    )
    ochiai, wong = report["groups"][0]["results"]
    assert [bug["results"][0]["rank"] for bug in report["bugs"]] == [1, 3]
    assert (ochiai["top1"], ochiai["mfr"], ochiai["exam"], wong["mfr"]) == (1, 2, 0.5, 2.5)
    assert (ochiai["top3"], ochiai["geometric_mean_rank"]) == pytest.approx((5 / 3, sqrt(3)))
    assert "Top-10" in project.hotline("eval", "bugs").stdout


@pytest.mark.skipif(
    not CORPUS.exists(), reason="there is no corpus; HOTLINE_CORPUS names its folder"
)
def test_ochiai_reproduces_the_corpus_table(project):
    done = project.hotline(
        "eval", CORPUS / "java", CORPUS / "c", "--by", "ochiai", "--format", "json"
    )
    measured = {}
    for bug in json.loads(done.stdout)["bugs"]:
        outcome = [bug["results"][0][key] for key in ("elements", "above", "tied", "faulty_in_tie")]
        measured[bug["name"]] = [bug["tests"], bug["failed"], *outcome]
    rows = [row.split("\t") for row in (CORPUS / "ochiai.tsv").read_text().splitlines()[1:]]
    assert measured == {row[0]: [int(cell) for cell in row[1:]] for row in rows}
