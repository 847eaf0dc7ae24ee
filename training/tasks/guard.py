"""Whether one action breaks one rule."""

import random
import re

import torch
from torch.nn import functional

from training import corpus
from training.loop import Batch, Task, by_length, tokens
from training.network import Network

_LOOKS = re.compile(r"\$ (?:cat|grep|rg|ls|head|tail|echo|wc|find|git (?:log|diff|status|show|blame)) ")


def epoch(rng: random.Random) -> list[Batch]:
    # The guard asks about a command that only looks when the rule is about looking, so few of those are needed.
    rows = [
        row for row in corpus.rows("guard") if row.label == "break" or not _LOOKS.match(row.text) or rng.random() < 0.15
    ]
    projects: dict[str, list[corpus.Row]] = {}
    for row in rows:
        projects.setdefault(row.project, []).append(row)
    pairs = [(row.line, row.text, row.label == "break") for row in rows]
    # In use an action meets every rule of its project, and a risky one must not be blamed on an unrelated rule.
    for row in rows:
        if rng.random() < 0.3:
            words = set(tokens().split(row.text)[0])
            others = [
                other.line for other in rng.sample(projects[row.project], rng.choice((1, 5))) if other.line != row.line
            ]
            if rule := max(others, key=lambda line: len(words & set(tokens().split(line)[0])), default=None):
                pairs.append((rule, row.text, False))
    return by_length(
        [(tokens().pair(rule, action.replace("\\n", "\n")), label) for rule, action, label in pairs], rng, 1400
    )


def loss(network: Network, batch: Batch) -> torch.Tensor:
    sequences, labels = zip(*batch, strict=True)
    logits = network.head(network.pooled(list(sequences)))[:, 0]
    return functional.binary_cross_entropy_with_logits(logits, 0.005 + 0.99 * torch.tensor(labels))


TASK = Task(outputs=1, rank=12, epochs=6, epoch=epoch, loss=loss, rate=8e-4)
