import json
import struct

import numpy as np
import pytest

from tests.networks import reviews, traces
from tests.support import ROOT

SMALL = ["--units", "8", "--epochs", "25"]


def rnn(project, *arguments):
    return json.loads(project.hotline("rnn", *arguments, "--format", "json").stdout)


def safetensors(weights):
    header, data = {}, b""
    for name, values in weights.items():
        array = np.array(values, "<f4")
        span = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": "F32", "shape": array.shape, "data_offsets": span}
        data += array.tobytes()
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


def test_traces_lead_to_the_planted_fault(project):
    project.write({"t.jsonl": traces()})
    found = rnn(project, "extract", "--traces", "t.jsonl", "--clusters", "4")
    assert found["fidelity"] == pytest.approx(1) and found["accuracy"] == pytest.approx(0.9)
    report = json.loads(project.hotline("rank", "--format", "json").stdout)
    top = report["elements"][0]
    assert (top["file"], top["ef"], top["ep"]) == ("state", 30, 0)
    assert top["line"] == found["suspicious_state"]
    for selector in ("blend", "visits", "ngram"):
        chosen = rnn(project, "select", "--theta", "10", "--by", selector)["samples"]
        assert sorted(chosen) == list(range(0, 300, 10))


def test_a_samples_own_label_has_no_part_in_its_score(project):
    rows = [json.loads(line) for line in traces().splitlines()]
    scores = set()
    for label in (0, 1):
        rows[7]["label"] = label
        project.write({"t": "".join(json.dumps(row) + "\n" for row in rows)})
        table = project.hotline("rnn", "select", "--traces", "t", "--theta", "100").stdout
        scores |= {row.split()[1] for row in table.splitlines() if row.split()[0] == "7"}
    assert len(scores) == 1


def test_the_report_has_the_three_experiments(project):
    project.write({"a.tsv": "".join(f"{n}\t{text}\n" for n, text in reviews())})
    assert rnn(project, "train", "a.tsv", *SMALL)["network_accuracy"] == pytest.approx(1)
    report = rnn(project, "report", "--epochs", "25")
    assert list(report["selection"]) == ["10", "20", "30", "40", "50"]
    assert list(report["retraining"]["random"].values()) == pytest.approx([1] * 6)
    assert [each["clusters"] for each in report["clusterings"]] == [2, 4, 6, 8, 10]


def test_every_layout_of_the_text_trains_the_same_model(project):
    rows = sorted(reviews(60))
    project.write(
        {
            "a.tsv": "".join(f"{n}\t{text}\n" for n, text in rows),
            "a.csv": "\ufeffText,Label\r\n\r\n" + "".join(f'"{t}",{n}\r\n' for n, t in rows),
            "b.tsv": "".join(f'"{n}"\t"{text}"\t\n' for n, text in rows),
            **{str(label): "".join(f"{t}\n" for n, t in rows if n == label) for label in (0, 1)},
        }
    )
    models = set()
    for inputs in (["a.tsv"], ["a.csv"], ["b.tsv"], ["0", "1"]):
        rnn(project, "train", *inputs, "--cell", "gru", "--layers", "2", *SMALL)
        models.add((project.path / ".hotline/rnn/model.safetensors").read_bytes())
    assert len(models) == 1


def test_word_vectors_set_the_embedding(project):
    text = "".join(f"{n}\t{text}\n" for n, text in reviews())
    project.write({"a.tsv": text, "v.txt": "2 3\ngood 1 1 1\nbad -1 -1 -1\n"})
    rnn(project, "train", "a.tsv", "--word2vec", "v.txt", *SMALL)
    assert b'"shape":[8,3]' in (project.path / ".hotline/rnn/model.safetensors").read_bytes()


def test_unusable_models_are_refused(project):
    weights = json.loads((ROOT / "tests/fixtures/classifiers.json").read_text())[0]["weights"]
    project.write({"v": "<unk>\na\nb\nc\n", "a.tsv": "0\ta b\n1\tc\n", "m": safetensors(weights)})
    command = ["extract", "a.tsv", "--model", "m", "--vocab", "v"]
    assert rnn(project, *command)["samples"] == 2
    for content, cause in [
        (b"PK\x03\x04" + bytes(40), "pickle"),
        (safetensors(weights | {"core.weight_ih_l0_reverse": [1]}), "bidirectional"),
        (safetensors(weights | {"core.weight_ih_l1": [[1]]}), "shapes of layer 1"),
        (safetensors(weights | {"out.bias": [0, np.nan]}), "NaN"),
        (safetensors(weights)[:-4], "m: "),
    ]:
        assert cause in project.write({"m": content}).refusal("rnn", *command)


def test_a_stray_label_is_not_a_class(project):
    project.write({"a.csv": "label,text\n0,a\n1,b\nn/a,c\n"})
    assert '"n/a" among numbers' in project.refusal("rnn", "train", "a.csv")


def test_a_bad_trace_is_named_by_its_line(project):
    project.write({"t": traces(2) + '{"hidden": [[1]], "predicted": 0, "label": 0}\n'})
    assert "t:3" in project.refusal("rnn", "extract", "--traces", "t")
