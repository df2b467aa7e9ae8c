"""GAN-Aug at its authors' sizes, and the three neural rankers, in PyTorch with an input for each
line. The paper gives only the rankers' shapes; their sizes here are modest ones of our choosing."""

import json
import sys
import time

import numpy as np
import torch
from torch import nn

loss = nn.functional.binary_cross_entropy_with_logits


def perceptron(widths, between):
    layers = []
    for inputs, outputs in zip(widths, widths[1:], strict=False):
        layers += [nn.Linear(inputs, outputs), between]
    return nn.Sequential(*layers[:-1])


def descend(optimiser, value):
    optimiser.zero_grad()
    value.backward()
    optimiser.step()


def gan(rows, failed):
    real, lines = rows[failed], rows.shape[1]
    generator = nn.Sequential(perceptron([100, 256, 256, lines], nn.ReLU()), nn.Tanh())
    judge = perceptron([lines, 256, 256, 1], nn.LeakyReLU(0.2))
    making, judging = (torch.optim.Adam(net.parameters(), 3e-4) for net in (generator, judge))
    yes = torch.ones(len(real), 1)
    for _ in range(1000):
        made = generator(torch.randn(len(real), 100))
        descend(judging, loss(judge(real), yes) + loss(judge(made.detach()), 0 * yes))
        descend(making, loss(judge(made), yes))
    return generator(torch.randn(len(rows) - 2 * len(real), 100)).sum(0)


class BiLstm(nn.Module):
    def __init__(self, lines):
        super().__init__()
        self.lstm = nn.LSTM(lines // 20, 64, 2, batch_first=True, bidirectional=True)
        self.verdict = nn.Linear(128, 1)

    def forward(self, rows):
        return self.verdict(self.lstm(rows.view(len(rows), 20, -1))[0].mean(1))


def mlp(lines):
    width = max(lines // 3, 32)
    return perceptron([lines, width, width, width, 1], nn.Sequential(nn.ReLU(), nn.Dropout(0.1)))


def cnn(lines):
    layers = [nn.Unflatten(1, (1, lines))]
    for channels in [(1, 32), (32, 64)]:
        layers += [nn.Conv1d(*channels, 5, padding=2), nn.ReLU(), nn.MaxPool1d(2)]
    return nn.Sequential(*layers, nn.Flatten(), perceptron([lines * 16, 128, 1], nn.ReLU()))


def rank(build, rows, failed, epochs=20):
    lines = rows.shape[1]
    rows = nn.functional.pad(rows, (0, -lines % 20))
    network = build(rows.shape[1])
    optimiser = torch.optim.Adam(network.parameters(), 1e-3)
    for _ in range(epochs):
        for batch in torch.randperm(len(rows)).split(32):
            descend(optimiser, loss(network(rows[batch])[:, 0], failed[batch].float()))
    with torch.no_grad():
        single = torch.eye(lines, rows.shape[1]).split(256)
        return torch.cat([network.eval()(part)[:, 0] for part in single])


name, matrix = sys.argv[1:]
cells = np.loadtxt(matrix, "U1", ndmin=2)
data = torch.tensor(cells[:, :-1] == "1").float(), torch.tensor(cells[:, -1] == "-")
torch.manual_seed(0)
torch.optim.Adam([torch.zeros(1, requires_grad=True)]).step()  # its first use imports much
start = time.perf_counter()
scores = (
    gan(*data) if name == "gan" else rank({"mlp": mlp, "cnn": cnn, "bilstm": BiLstm}[name], *data)
)
print(json.dumps({"seconds": time.perf_counter() - start, "scores": scores.tolist()}))
