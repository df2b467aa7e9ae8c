"""`hotline rnn` beside PyTorch, scikit-learn and AALpy, on an LSTM of 512 units."""

import json
import subprocess

from tests.bench.measure import HOTLINE, ask_peer, medians, peak_megabytes, prepared, show, timed


def rnn():
    folder = prepared("rnn", lambda _: None)
    train = [HOTLINE, "rnn", "train", "--parentheses", "--clusters", "1", "--epochs"]
    extract = [HOTLINE, "rnn", "extract", "--format", "json", "--clusters"]
    training = timed([*train, "2"], folder)
    inference, whole = medians([[*extract, "1"], [*extract, "6"]], folder)
    found = json.loads(subprocess.check_output([*extract, "6"], cwd=folder))
    peer = ask_peer("recurrent.py", folder / ".hotline/rnn", 6)
    show("an epoch of training", (training - inference) / 2, "PyTorch", peer["epoch"])
    show("extract with one cluster", inference, "PyTorch's inference", peer["inference"])
    fidelities = f"fidelity {found['fidelity']:.3f} and {peer['fidelity']:.3f}"
    show("added by six clusters", whole - inference, "peers", peer["extraction"], fidelities)
    heading, *rows = (folder / ".hotline/rnn/samples.csv").read_text().splitlines(keepends=True)
    (folder / "tenfold.csv").write_text(heading + "".join(rows) * 10)
    sizes = [peak_megabytes([*extract, "6", *more], folder) for more in ([], ["tenfold.csv"])]
    note = f"{sizes[0]:.0f} MB, and {sizes[1]:.0f} MB at ten times the data"
    show("extract, in all", whole, "peers", peer["inference"] + peer["extraction"], note)
