"""What the tests of SMV models share."""

import json
import math
import random
import struct

from tests.support import ROOT

CROSSING = (ROOT / "samples/crossing.smv").read_text()
CROSSING_FAULT = 63


def specs(project, *arguments):
    return json.loads(project.hotline("smv", *arguments, "--format", "json").stdout)["specs"]


def tiny_bert(project, width=16):
    """Writes a BERT of one layer, with random weights, as the folder `bert`."""
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "var", "##s"]
    layer = "encoder.layer.0."
    tables = {"word": len(tokens), "position": 128, "token_type": 2}
    shapes = {f"embeddings.{name}_embeddings.weight": [n, width] for name, n in tables.items()}
    for name in [
        "attention.self.query",
        "attention.self.key",
        "attention.self.value",
        "attention.output.dense",
        "intermediate.dense",
        "output.dense",
    ]:
        shapes |= {f"{layer}{name}.weight": [width, width], f"{layer}{name}.bias": [width]}
    for name in ["embeddings", f"{layer}attention.output", f"{layer}output"]:
        shapes |= {f"{name}.LayerNorm.gamma": [width], f"{name}.LayerNorm.beta": [width]}
    chance, header, data = random.Random(0), {}, b""
    for name, shape in shapes.items():
        values = [chance.gauss(name.endswith("gamma"), 0.1) for _ in range(math.prod(shape))]
        offsets = [len(data), len(data) + 4 * len(values)]
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": offsets}
        data += struct.pack(f"<{len(values)}f", *values)
    text = json.dumps(header).encode()
    config = {
        "vocab_size": len(tokens),
        "max_position_embeddings": 128,
        "hidden_size": width,
        "num_hidden_layers": 1,
        "num_attention_heads": 2,
        "intermediate_size": width,
    }
    return project.write(
        {
            "bert/model.safetensors": struct.pack("<Q", len(text)) + text + data,
            "bert/config.json": json.dumps(config),
            "bert/vocab.txt": "\n".join(tokens) + "\n",
        }
    )
