"""Inputs for `hotline rnn`."""

import json
import random


def traces(count=300):
    """A network that answers by the last word, and is wrong on the samples that hold "not"."""
    chance = random.Random(0)
    places = {"the": [0, 0], "not": [9, 0], "good": [0, 9], "bad": [9, 9]}
    lines = []
    for number in range(count):
        answer, negated = chance.randrange(2), number % 10 == 0
        tokens = ["the", "not" if negated else "the", ["bad", "good"][answer]]
        hidden = [[x + chance.random() for x in places[token]] for token in tokens]
        row = {"hidden": hidden, "tokens": tokens, "predicted": answer, "label": answer ^ negated}
        lines.append(json.dumps(row) + "\n")
    return "".join(lines)


def reviews(count=200):
    chance = random.Random(0)
    labels = [chance.randrange(2) for _ in range(count)]
    return [(n, f"{chance.choice('abc')} film, {['bad', 'good'][n]} one") for n in labels]
