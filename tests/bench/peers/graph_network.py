"""Hotline's GAT, training and explainer in PyTorch Geometric: the same graph, sizes and steps. A
passing run has 55% of the nodes, as in the benchmark's program. It does not grow a subgraph."""

import json
import sys
import time
from pathlib import Path

import torch
from torch import nn
from torch_geometric.explain import Explainer, GNNExplainer
from torch_geometric.nn import GATConv
from torch_geometric.utils import subgraph

loss = nn.functional.binary_cross_entropy_with_logits


class Gat(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Linear(9, 16)
        self.suspicion, self.verdict = nn.Linear(16, 1), nn.Linear(16, 1)
        self.blocks = nn.ModuleList(
            nn.ModuleList(
                [
                    GATConv(16, 16, 2, concat=False, add_self_loops=False),
                    nn.LayerNorm(16),
                    nn.Linear(16, 16),
                ]
            )
            for _ in range(2)
        )

    def forward(self, x, edge_index):
        x = self.embedding(x)
        for attention, norm, dense in self.blocks:
            heard = attention(x, edge_index)
            x = norm(x + heard.sigmoid())
            x = x + dense(x).relu()
        self.scores = self.suspicion(x)
        return self.verdict(self.scores.softmax(0).T @ heard)[0]


graph = json.loads(Path(sys.argv[1]).read_text())
edges = torch.tensor([[edge["from"], edge["to"]] for edge in graph["edges"]]).T.contiguous()
features = torch.rand(len(graph["nodes"]), 9)
network = Gat()
adam = torch.optim.Adam(network.parameters(), 0.01)
network(features, edges)

start = time.perf_counter()
for _ in range(80):
    adam.zero_grad()
    kept = torch.rand(len(features)) < 0.55
    passing = features[kept], subgraph(kept, edges, relabel_nodes=True)[0]
    for (x, links), verdict in [((features, edges), 0.9), (passing, 0.1)]:
        failure = loss(network(x, links), torch.tensor([verdict]))
        (failure + 4 * loss(network.scores, x[:, :1])).backward()
    adam.step()
kind = {"mode": "binary_classification", "task_level": "graph", "return_type": "raw"}
Explainer(network, GNNExplainer(100), "model", kind, "common_attributes", "object")(features, edges)
print(json.dumps({"seconds": time.perf_counter() - start}))
