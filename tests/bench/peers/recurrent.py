"""The same jobs as `hotline rnn`, with PyTorch, scikit-learn and AALpy: FOLDER CLUSTERS."""

import csv
import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from aalpy.learning_algs import run_Alergia
from safetensors.torch import load_file
from sklearn.cluster import KMeans
from torch import nn
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

folder, clusters = Path(sys.argv[1]), int(sys.argv[2])
weights = load_file(folder / "model.safetensors")
words = {w: n for n, w in enumerate((folder / "vocabulary.txt").read_text().split("\n"))}
rows = list(csv.DictReader((folder / "samples.csv").read_text().split("\n")))
split = str.split if " " in rows[0]["text"] else list
rows.sort(key=lambda row: -len(split(row["text"])))
ids = [torch.tensor([words.get(token, 0) for token in split(row["text"])]) for row in rows]
training = [n for n, row in enumerate(rows) if row["split"] == "train"]
testing = [n for n, row in enumerate(rows) if row["split"] == "test"]

count, width = weights["embedding.weight"].shape
units = weights["head.weight"].shape[1]
parts = {"embedding": nn.Embedding(count, width), "rnn": nn.LSTM(width, units)}
model = nn.ModuleDict(parts | {"head": nn.Linear(units, 2)})
model.load_state_dict({k: weights[k].reshape(v.shape) for k, v in model.state_dict().items()})


def run(batch):
    packed = pack_sequence([ids[n] for n in batch])
    states, (last, _) = model.rnn(packed._replace(data=model.embedding(packed.data)))
    return states, model.head(last[0])


def infer():
    for first in range(0, len(ids), 256):
        states, logits = run(range(first, min(first + 256, len(ids))))
        yield from zip(unpack_sequence(states), logits.argmax(1).tolist(), strict=True)


def measure_fidelity(results):
    means = KMeans(clusters, random_state=0).fit(np.vstack([results[n][0] for n in training]))
    ends = np.cumsum([len(states) for states, _ in results])
    paths = np.split(means.predict(np.vstack([states for states, _ in results])), ends[:-1])
    traces = [["start", *map(str, paths[n]), f"class{results[n][1]}"] for n in training]
    chain = run_Alergia(traces, "mc")
    reach = {state: float(state.output == "class1") for state in chain.states}
    for _ in range(100):
        for state in chain.states:
            if state.transitions:
                reach[state] = sum(p * reach[to] for to, p in state.transitions)
    agreed = 0
    for n in testing:
        state = chain.initial_state
        for symbol in map(str, paths[n]):
            state = next((to for to, _ in state.transitions if to.output == symbol), state)
        agreed += (reach[state] > 0.5) == results[n][1]
    return agreed / len(testing)


def train_an_epoch():
    optimiser = torch.optim.Adam(model.parameters(), 0.003, fused=True)
    for first in range(0, len(training), 64):
        batch = training[first : first + 64]
        labels = torch.tensor([int(rows[n]["label"]) for n in batch])
        optimiser.zero_grad()
        nn.functional.cross_entropy(run(batch)[1], labels).backward()
        optimiser.step()


times = [time.perf_counter()]
with torch.no_grad():
    results = list(infer())
times.append(time.perf_counter())
fidelity = measure_fidelity(results)
times.append(time.perf_counter())
train_an_epoch()
times.append(time.perf_counter())
seconds = dict(zip(["inference", "extraction", "epoch"], np.diff(times).tolist(), strict=True))
print(json.dumps(seconds | {"fidelity": fidelity}))
