"""Times transformers, without dropout, on a saved network: FOLDER LENGTH STEPS VERDICTS."""

import json
import sys
import time

import torch
from transformers import BertForSequenceClassification

length, steps, verdicts = map(int, sys.argv[2:])
model = BertForSequenceClassification.from_pretrained(sys.argv[1]).eval()
optimiser = torch.optim.AdamW(model.parameters(), lr=1e-4, fused=True)
tokens = torch.randint(model.config.vocab_size, (4, length))


def step():
    model(tokens, labels=torch.zeros(4, dtype=int)).loss.backward()
    optimiser.step()
    optimiser.zero_grad()


@torch.inference_mode()
def judge():
    model(tokens[:1])


def mean_seconds(work, count):
    work()
    start = time.perf_counter()
    for _ in range(count):
        work()
    return (time.perf_counter() - start) / count


print(json.dumps({"step": mean_seconds(step, steps), "verdict": mean_seconds(judge, verdicts)}))
