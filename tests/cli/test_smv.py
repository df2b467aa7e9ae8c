import collections
import csv
import json
import os
import random
import re
from pathlib import Path

import pytest

from tests.models import CROSSING, CROSSING_FAULT, specs
from tests.support import CORPUS, ROOT

MODELS = Path(os.environ.get("HOTLINE_MODELS", ROOT / "tests/fixtures/models.json"))
COUNTER = """\
MODULE main
VAR x : 0..3; go : boolean;
ASSIGN
  init(x) := 0;
  next(x) := case go & x < 3 : x + 1; TRUE : x; esac;
"""


def output(formula, *states, loop=None):
    text = f"-- specification {formula}  is false\nTrace Type: Counterexample\n"
    for step, (x, go) in enumerate(states, 1):
        text += "  -- Loop starts here\n" * (step == loop)
        text += f"  -> State: 1.{step} <-\n    x = {x}\n    go = {str(bool(go)).upper()}\n"
    return text


def replay(project, model, text):
    return specs(project.write({"m.smv": model, "m.out": text}), "replay", "m.smv", "m.out")


def test_nusmv_agrees_and_none_of_its_traces_is_rejected(project):
    seen = collections.Counter()
    for case in json.loads(MODELS.read_text()):
        theirs = replay(project, case["model"], case["output"])
        ours = specs(project, "predict", "m.smv", "--budget", "60")
        assert [s["verdict"] for s in ours] == [s["verdict"] for s in theirs], case["model"]
        seen.update(s["replay"] for s in theirs + ours)
        assert all(
            a["replay"] == "confirmed"
            for a, b in zip(ours, theirs, strict=True)
            if b["replay"] == "confirmed"
        )
    assert seen["rejected"] == 0 and seen["confirmed"] > 100 and seen[None] > 50


def test_any_change_to_a_determined_value_is_rejected(project):
    chance = random.Random(1)
    for case in json.loads(MODELS.read_text())[:12]:
        text = case["output"]
        place = chance.choice(list(re.finditer(r"^    w = 0ud2_(\d)$", text, re.M)))
        text = f"{text[: place.start(1)]}{(int(place[1]) + 1) % 4}{text[place.end(1) :]}"
        rejected = [s for s in replay(project, case["model"], text) if s["replay"] == "rejected"]
        assert len(rejected) == 1 and rejected[0]["model_line"] in (4, 6)


@pytest.mark.parametrize(
    ("extra", "formula", "states", "loop", "expected"),
    [
        ("", "AG x < 2", [(0, 1), (1, 1), (2, 0)], None, ("confirmed", None, None)),
        ("", "AG x < 2", [(0, 1), (2, 0)], None, ("rejected", 2, 5)),
        ("", "AG x < 2", [(2, 0)], None, ("rejected", 1, 4)),
        ("", "AG x < 2", [(0, 1), (7, 0)], None, ("rejected", 2, 2)),
        ("", "AG x < 2", [(0, 1), (1, 1)], None, ("rejected", 2, 6)),
        ("", "AF x = 1", [(0, 0), (0, 0)], 1, ("confirmed", None, None)),
        ("", "AF x = 1", [(0, 0), (0, 0)], None, ("rejected", 2, 6)),
        ("", "AF x = 2", [(0, 1), (1, 1)], 1, ("rejected", 2, 6)),
        ("FAIRNESS go", "AF x = 1", [(0, 0), (0, 0)], 1, ("rejected", 2, 7)),
        ("COMPASSION (TRUE, go)", "AF x = 1", [(0, 0), (0, 0)], 1, ("confirmed", None, None)),
        ("COMPASSION (TRUE, go)", "F x = 1", [(0, 0), (0, 0)], 1, ("rejected", 2, 7)),
        ("TRANS x < 1", "AG x < 1", [(0, 1), (1, 0)], None, ("rejected", 2, 6)),
        ("TRANS x < 2", "AG x < 1", [(0, 1), (1, 0)], None, ("confirmed", None, None)),
        ("", "EG x = 0", [(0, 1)], None, ("undecided", None, None)),
    ],
)
def test_replay_names_the_step_and_line(project, extra, formula, states, loop, expected):
    kind = "LTLSPEC" if formula[0] == "F" else "SPEC"
    model = f"{COUNTER}{kind} {formula}\n{extra}\n"
    [spec] = replay(project, model, output(formula, *states, loop=loop))
    assert (spec["line"], spec["verdict"]) == (6, "false")
    assert (spec["replay"], spec.get("step"), spec.get("model_line")) == expected


def test_xml_bmc_and_windows_files(project):
    model = COUNTER + "LTLSPEC F x = 1\nLTLSPEC G x < 4\n"
    node = (
        '<node><state id="1"><value variable="x">0</value>'
        '<value variable="go">FALSE</value></state></node>\n'
    )
    xml = (
        f'<counter-example desc="LTL Counterexample">{node * 2}<loops> 1 </loops></counter-example>'
    )
    bound = "-- no counterexample found with bound 0\n"
    bmc = bound + output("F x = 1", (0, 0), (0, 0), loop=1) + bound
    for text in xml, bmc, bmc.replace("\n", "\r\n").encode("utf-16"):
        found = replay(project, model.replace("\n", "\r\n").encode("utf-8-sig"), text)
        assert [(s["verdict"], s["replay"]) for s in found] == [
            ("false", "confirmed"),
            ("unknown", None),
        ]
    project.write({"m.out": output("AG x = 9", (0, 0))})
    assert "none of its verdicts" in project.refusal("smv", "replay", "m.smv", "m.out")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SPEC AG x-1 = 0", 'm.smv:6:9: "x-1" is not declared. A name may hold'),
        ("SPEC AG (x = 0", 'm.smv:6:15: expected ")"'),
        ("VAR r : real;", 'm.smv:6:9: "real" is not supported'),
        ("VAR w : word[65];", "m.smv:6:9: only words of 1 to 64 bits"),
        ("INIT x & go", "m.smv:6:6: this must be TRUE or FALSE"),
        ("ASSIGN next(x) := 0;", 'm.smv:6:8: "x" is assigned twice'),
        ("DEFINE d := !d; SPEC d", 'm.smv:6:14: "d" is defined in terms of itself'),
        ("VAR m : main;", "instances and arrays nest more than 100 deep"),
        ("SPEC G go", "m.smv:6:1: operators without A or E"),
        ("VAR y : 0..1; ASSIGN y := x; SPEC AG go | AG y < 2", "m.smv:6: this can give y a value"),
        ("VAR y : 0..1; ASSIGN y := case go : 1; esac; SPEC EF go", "m.smv:6: this can be left"),
        ("SPEC " + "(" * 200_000, "nests more than 100000 levels"),
    ],
    ids=lambda text: text[:30],
)
def test_errors_name_the_place(project, text, message):
    assert message in project.write({"m.smv": COUNTER + text}).refusal("smv", "predict", "m.smv")


def test_deep_nesting_and_wide_words(project):
    chain = "".join(f"d{i + 1} := d{i} xor go;\n" for i in range(20_000))
    model = f"{COUNTER}DEFINE d0 := go;\n{chain}SPEC AG {'(' * 30_000}d20000 = go{')' * 30_000}\n"
    model += "VAR w : word[64]; ASSIGN init(w) := !0ud64_0; next(w) := w * w; SPEC AX w = 0ud64_1"
    found = specs(project.write({"m.smv": model}), "predict", "m.smv", "--budget", "60")
    assert [(s["verdict"], s["basis"]) for s in found] == [("true", "all states")] * 2


def test_a_model_too_big_to_search(project):
    model = COUNTER + "VAR noise : word[40];\nLTLSPEC G x < 3\nLTLSPEC G x < 4\n"
    project.write({"m.smv": model})
    false, true = specs(project, "predict", "m.smv", "--budget", "2")
    assert false["replay"] == "confirmed" and false["counterexample"]["states"][-1]["x"] == "3"
    assert (true["verdict"], true["basis"]) == ("unknown", None)


def test_the_heatmap_finds_the_samples_fault(project):
    project.write({"tests/m.smv": CROSSING}).ranker = []
    report = project.rank("tests/m.smv")
    first = report["elements"][0]
    assert (first["file"], first["line"], first["function"]) == ("m.smv", CROSSING_FAULT, "signal")
    assert "position = down : TRUE;`, it makes every specification hold" in " ".join(
        first["reasons"]
    )
    assert min(report["runs"]["failed"], report["runs"]["passed"]) > 10 and not report["warnings"]
    assert project.read("tests/m.smv") == CROSSING
    graph = json.loads(
        project.hotline("explain", "tests/m.smv", "--size", "0", "--format", "json").stdout
    )
    edges = {
        (graph["nodes"][e["from"]]["line"], graph["nodes"][e["to"]]["line"]) for e in graph["edges"]
    }
    assert {(CROSSING_FAULT, 62), (62, 5), (5, 21), (21, 19)} <= edges and (62, 49) not in edges


def test_a_cure_is_no_proof_while_a_specification_is_unsettled(project):
    model = "MODULE main VAR x : 0..99999999;\nASSIGN init(x) := 0;\n"
    model += "next(x) := x < 99999999 ? x + 1 : x;\nSPEC AG x < 2\nSPEC AG x >= 0\n"
    project.write({"m.smv": model}).ranker = []
    reasons = " ".join(project.rank("m.smv")["elements"][0]["reasons"])
    assert "no counterexample that a short search finds" in reasons


def test_only_the_chosen_arm_fires(project):
    model = (
        COUNTER.replace("case", "case\n x = 3 : 3;\n").replace("TRUE", "\nTRUE") + "SPEC AG x < 1"
    )
    report = project.write({"m.smv": model}).rank("m.smv")
    fired = {e["line"]: (e["ef"], e["ep"]) for e in report["elements"]}
    assert fired[6] == (0, 0) and fired[7] == (report["runs"]["failed"], 0) and fired[8][1] > 0


def test_nusmv_is_used_where_it_is_installed(project):
    answer = "-- specification AG x < 1  is true"
    project.write(
        {"m.smv": COUNTER + "SPEC AG x < 1", "bin/NuSMV": f"#!/bin/sh\necho '{answer}'\n"}
    )
    (project.path / "bin/NuSMV").chmod(0o755)
    project.env["PATH"] = "bin:" + project.env["PATH"]
    assert project.rank("m.smv")["runs"]["failed"] > 0
    project.env["PATH"] = f"{project.path}/" + project.env["PATH"]
    assert "No specification was found false" in project.rank("m.smv")["warnings"][0]


def test_seeded_faults_are_measured_beside_chance(project):
    project.write(
        {"m.smv": CROSSING.replace("position = falling : TRUE", "position = down : TRUE")}
    )
    found = json.loads(
        project.hotline("smv", "faults", ".", "--mutants", "3", "--format", "json").stdout
    )
    assert len(found["faults"]) == 3 and found["top5"] > 2 * found["chance"] > 0


@pytest.mark.skipif(not (CORPUS / "smv").is_dir(), reason="HOTLINE_CORPUS names no corpus")
def test_the_corpus_replays(project):
    rows = collections.defaultdict(list)
    for row in csv.DictReader((CORPUS / "smv/specs.tsv").open(), delimiter="\t"):
        rows[row["name"]].append((int(row["line"]), row["verdict"]))
    for name, expected in rows.items():
        found = specs(
            project, "replay", *[CORPUS / "smv" / name / n for n in ("model.smv", "nusmv.out")]
        )
        assert [(s["line"], s["verdict"]) for s in found] == expected, name
        assert all(s["replay"] != "rejected" for s in found), name
