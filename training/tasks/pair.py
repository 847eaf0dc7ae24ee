"""How a new statement stands to a saved line."""

import random

import torch
from torch.nn import functional

from jevwatch.engine.model.judges import Relation, pair_sequence
from training import corpus
from training.corpus import MARK, Row
from training.loop import Batch, Task, by_length, tokens
from training.network import Network

REVERSES, _, RESTATES, _, COMPATIBLE = range(len(Relation._fields))
Pair = tuple[str, str, str, int]
"""The line's kind, the line, the statement and their relation."""


def statement(row: Row, rng: random.Random) -> str:
    """In use, the judge gets the whole typed text when that is short, and otherwise the marked span."""
    user = row.text.partition(" => ")[0]
    marks = [mark[2] for mark in MARK.finditer(row.text)]
    return " ".join(marks) if marks and ("⟦" not in user or rng.random() < 0.4) else corpus.unmarked(user)


def _rival_pairs(rng: random.Random) -> list[Pair]:
    """One statement restates one line and reverses another, so its shape cannot give the answer."""
    pairs: list[Pair] = []
    for block in corpus.rivals():
        for own, other in ("AB", "BA"):
            for said in block[own.lower()]:
                pairs += [("", block[own][0], said, RESTATES), ("", block[other][0], said, REVERSES)]
            pairs += [("", block[own][0], said, COMPATIBLE) for said in block["c"]]
            pairs += [("", rng.choice(block[other] + block[other.lower()]), block[own][0], REVERSES)]
    return rng.sample(pairs, len(pairs) * 2 // 3)


def epoch(rng: random.Random) -> list[Batch]:
    rows = list(corpus.rows("pairs"))
    rows += [Row("", "", row["memory"], row["relation"], row["turn"]) for row in corpus.starter("pairs")]
    projects: dict[str, list[Row]] = {}
    for row in rows:
        projects.setdefault(row.project, []).append(row)
    pairs = _rival_pairs(rng)
    for row in rows:
        label = Relation._fields.index(row.label) if row.label in Relation._fields else COMPATIBLE
        said = statement(row, rng)
        pairs.append((row.kind, row.line, said, label))
        # Saved lines are often in a user's own words, so a restatement also serves as the line.
        twins = [r for r in projects[row.project] if r.line == row.line and r.label == "restates" and r is not row]
        if twins and row.label != "detail" and rng.random() < 0.35:
            pairs.append((row.kind, statement(rng.choice(twins), rng), said, label))
        if row.label == "restates" and rng.random() < 0.3:
            pairs.append((row.kind, said, row.line, label))
        if twins and row.label == "reverses" and row.kind in ("decision", "preference") and rng.random() < 0.3:
            pairs.append((row.kind, said, statement(rng.choice(twins), rng), label))
        # Most lines that a turn is compared with are about something else.
        if row.project and rng.random() < 0.4:
            others = [r for r in rng.sample(projects[row.project], 4) if r.line != row.line]
            if other := max(others, key=lambda r: len(set(r.line.split()) & set(said.split())), default=None):
                pairs.append((other.kind, other.line, said, COMPATIBLE))
    return by_length([(pair_sequence(tokens(), *pair), label) for *pair, label in pairs], rng, 1200)


def loss(network: Network, batch: Batch) -> torch.Tensor:
    sequences, labels = zip(*batch, strict=True)
    return functional.cross_entropy(
        network.head(network.pooled(list(sequences))), torch.tensor(labels), label_smoothing=0.02
    )


TASK = Task(outputs=len(Relation._fields), rank=12, epochs=11, epoch=epoch, loss=loss, rate=1e-3)
