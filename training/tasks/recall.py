"""Vectors that put a prompt near the lines that it needs, and far from all others."""

import random

import torch
from torch.nn import functional

from jevwatch.engine.index import LINE, QUERY
from training import corpus
from training.loop import Batch, Task, tokens
from training.network import Network
from training.tasks.pair import statement

SHARPNESS = 20
BORDER = 0.6
"""The cosine that a needed line should pass and no other should, so that serving nothing can be learned."""
LINES, QUERIES = 24, 20

Query = tuple[str, set[str], set[str]]
"""Its text, the lines that it needs, and those that count neither way."""


def _groups(rng: random.Random) -> list[tuple[list[str], list[Query]]]:
    """Each project's lines and queries. The same vectors also shortlist lines for the pair judge and the guard."""
    groups = []
    for project in corpus.recall():
        texts = {number: text for number, (_, text) in project.lines.items()}
        queries = [(p.text, {texts[n] for n in p.needed}, {texts[n] for n in p.tolerated}) for p in project.prompts]
        groups.append((list(texts.values()), queries))
    for folder, labels in (("pairs", ("reverses", "partly", "restates", "detail", "mention")), ("guard", ("break",))):
        projects: dict[str, list[corpus.Row]] = {}
        for row in corpus.rows(folder):
            projects.setdefault(row.project, []).append(row)
        for rows in projects.values():
            useful = [row for row in rows if row.label in labels]
            chosen = rng.sample(useful, min(QUERIES, len(useful)))
            groups.append(
                (sorted({row.line for row in rows}), [(statement(row, rng), {row.line}, set()) for row in chosen])
            )
    return groups


def epoch(rng: random.Random) -> list[Batch]:
    batches: list[Batch] = []
    for lines, queries in _groups(rng):
        rng.shuffle(queries)
        for start in range(0, len(queries), QUERIES):
            some = queries[start : start + QUERIES]
            needed = {line for _, own, _ in some for line in own}
            chosen = sorted(lines, key=lambda line: (line not in needed, rng.random()))[: max(LINES, len(needed))]
            batch: Batch = [(tokens().single(line, LINE), None) for line in chosen]
            for text, own, neutral in some:
                batch.append((tokens().single(text, QUERY), [1 if x in own else -(x in neutral) for x in chosen]))
            batches.append(batch)
    return batches


def loss(network: Network, batch: Batch) -> torch.Tensor:
    lines = functional.normalize(network.pooled([sequence for sequence, labels in batch if labels is None]))
    queries = functional.normalize(network.pooled([sequence for sequence, labels in batch if labels is not None]))
    labels = torch.tensor([labels for _, labels in batch if labels is not None])
    scores = SHARPNESS * (queries @ lines.T - BORDER)
    # Each side competes with the border, as a zero score.
    too_high = functional.pad(scores.masked_fill(labels != 0, -1e4), (0, 1)).logsumexp(1)
    too_low = functional.pad((-scores).masked_fill(labels != 1, -1e4), (0, 1)).logsumexp(1)
    return (too_high + too_low).mean()


TASK = Task(outputs=1, rank=8, epochs=4, epoch=epoch, loss=loss, rate=7e-4)
