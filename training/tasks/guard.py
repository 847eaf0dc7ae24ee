"""Whether one action breaks one rule."""

import random
import re

import torch
from torch.nn import functional

from jevwatch.engine.index import terms
from training import corpus
from training.loop import Batch, Task, by_length, tokens
from training.network import Network

_LOOKS = re.compile(r"\$ (?:cat|grep|rg|ls|head|tail|echo|wc|find|git (?:log|diff|status|show|blame)) ")


def pairs(rng: random.Random) -> list[tuple[str, str, bool]]:
    """Rules and actions, with whether the action breaks the rule."""
    rows = list(corpus.rows("guard"))
    rules: dict[str, list[str]] = {}
    for project, rule in dict.fromkeys((row.project, row.line) for row in rows if row.label != "everyday"):
        rules.setdefault(project, []).append(rule)
    found = []
    for row in rows:
        action = row.text.replace("\\n", "\n")
        # The guard asks about a command that only looks when the rule is about looking, so few of those are needed.
        if row.label == "break" or (row.label == "ok" and (not _LOOKS.match(action) or rng.random() < 0.15)):
            found.append((row.line, action, row.label == "break"))
        # In use an action meets every rule of its project, and must not be blamed on one that it has no part in.
        if row.label == "everyday" or rng.random() < 0.2:
            others = [rule for rule in rng.sample(rules[row.project], 5) if rule != row.line]
            found.append((max(others, key=lambda rule: len({*terms(rule)} & {*terms(action)})), action, False))
    return found


def epoch(rng: random.Random) -> list[Batch]:
    return by_length([(tokens().pair(rule, action), label) for rule, action, label in pairs(rng)], rng, 1400)


def loss(network: Network, batch: Batch) -> torch.Tensor:
    sequences, labels = zip(*batch, strict=True)
    logits = network.head(network.pooled(list(sequences)))[:, 0]
    return functional.binary_cross_entropy_with_logits(logits, 0.005 + 0.99 * torch.tensor(labels))


# Breaking a rule is much like reversing a line, which the pair adapter has already learned.
TASK = Task(outputs=1, rank=12, epochs=8, epoch=epoch, loss=loss, rate=1e-3, starts_from="pair")
