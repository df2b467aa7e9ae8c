import csv
import json
import signal
import subprocess
import time

from tests.models import CROSSING, specs, tiny_bert
from tests.support import HOTLINE

FLAG = "MODULE main -- a comment\nVAR b : boolean;\nASSIGN next(b) := !b;\n"
TRAIN = ["smv", "train", "--weights", "bert", "--format", "json", "--steps"]


def make_dataset(project):
    project.write(
        {
            "models/crossing.smv": CROSSING,
            "models/flag1.smv": FLAG + "SPEC b\n",
            "models/flag2.smv": FLAG + "SPEC AG AF b\nLTLSPEC G b\nINIT b\n",
            "models/bad.smv": "MODULE",
        }
    )
    done = project.hotline("smv", "dataset", "models", "--generated", "30", "--held-out", "50")
    assert "Left out: models/bad.smv:1:7" in done.stderr
    return list(csv.DictReader(project.read(".hotline/smv/dataset.csv").splitlines()))


def test_negations_are_labelled_anew_and_families_stay_together(project):
    rows = make_dataset(project)
    flags = {
        r["specification"]: r for r in rows if r["family"] == "flag" and r["origin"] != "mutated"
    }
    assert {spec: row["verdict"] for spec, row in flags.items() if spec[0] == "S"} == {
        "SPEC b": "false",
        "SPEC !(b)": "false",
        "SPEC AG AF b": "true",
        "SPEC !(AG AF b)": "false",
    }
    assert flags["SPEC b"]["design"] == "MODULE main VAR b : boolean; ASSIGN next(b) := !b;"
    assert flags["LTLSPEC G b"]["counterexample"] == "state b=TRUE ; state b=FALSE"
    assert {r["origin"] for r in rows} == {"given", "negated", "mutated", "generated"}
    sides = {(r["family"], r["split"]) for r in rows}
    assert len(sides) == len(dict(sides)) and dict(sides)["flag"] != dict(sides)["crossing"]
    assert make_dataset(project) == rows


def test_the_networks_learn_and_only_confirmed_traces_count(project):
    design = "MODULE main VAR x : 0..3; ASSIGN init(x) := 0; next(x) := (x + 1) mod 4;"
    trace = "state x=0 ; state x=1 ; state x=2"
    rows = f"{design},SPEC AG x < 2,FALSE,{trace}\n{design},SPEC EF x = 3,TRUE,\n"
    tiny_bert(project).write(
        {
            "rows.csv": "Design,Specification,Verdict,Counterexample\n" + rows,
            "m.smv": design + "\nSPEC AG x < 2\nSPEC EF x = 3\n",
        }
    )
    for mode in [], ["--synchronous"]:
        trained = json.loads(project.hotline(*TRAIN, "300", "rows.csv", *mode).stdout)
        assert trained["verdict"]["loss"] < 0.2
        for way in "network", "legal":
            false, true = specs(project, "predict", "m.smv", "--by", way, "--budget", "60")
            assert [s["x"] for s in false["counterexample"]["states"]] == ["0", "1", "2"]
            assert (true["verdict"], true["basis"]) == ("true", "network")
            assert 0.5 < true["confidence"] < 1 and "counterexample" not in true
    project.write({"m.smv": design.replace("x + 1", "x") + "\nSPEC AG x < 2\n"})
    text = project.hotline("smv", "predict", "m.smv", "--by", "network", "--budget", "0.2").stdout
    assert "predicted false" in text and "no proof" in text and "State:" not in text


def test_an_interrupted_training_ends_as_an_unbroken_one(project):
    make_dataset(tiny_bert(project))
    started = time.monotonic()
    project.hotline(*TRAIN, "200", "--out", "whole")
    wait = (time.monotonic() - started) / 2
    # Halve the wait until the signal lands before the end.
    while not (project.path / "broken/checkpoint.safetensors").exists():
        assert wait > 0.01
        child = subprocess.Popen(
            [HOTLINE, *TRAIN, "200", "--out", "broken"], cwd=project.path, env=project.env
        )
        time.sleep(wait)
        child.send_signal(signal.SIGTERM)
        wait *= 0.5 if child.wait() == 0 else 1.5
    assert json.loads(project.hotline(*TRAIN, "200", "--out", "broken").stdout)["resumed_at"] > 0
    for name in "verdict/model.safetensors", "trace/model.safetensors":
        assert (project.path / "whole" / name).read_bytes() == (
            project.path / "broken" / name
        ).read_bytes()
    arguments = ["smv", "report", "--model", "whole", "--budget", "0.2", "--format", "json"]
    card = json.loads(project.hotline(*arguments).stdout)["held_out"]
    assert card["majority"]["auc"] == 0.5 and card["rows"] == 6 and card["refutable"] > 0


def test_a_folder_that_is_no_bert_is_refused(project):
    make_dataset(tiny_bert(project))
    config = project.read("bert/config.json")
    project.write({"bert/config.json": config.replace('layers": 1', 'layers": 2')})
    assert "has no bert.encoder.layer.1" in project.refusal(*TRAIN, "1")
    project.write({"bert/config.json": '{"model_type": "gpt2"}'})
    assert "is not a plain BERT" in project.refusal(*TRAIN, "1")
