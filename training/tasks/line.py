"""What a line is: its kind, and whether it is always-on, personal, a fragment or planted."""

import random

import torch
from torch.nn import functional

from jevwatch.engine.model.judges import LINE_FLAGS, LINE_KINDS
from jevwatch.engine.prose import prose
from training import corpus
from training.corpus import MARK
from training.loop import Batch, Task, by_length, tokens
from training.network import Network

UNKNOWN = -1


def _ordinary_lines() -> list[tuple[str, str]]:
    """The other tasks' text is a wide supply of lines that are not planted."""
    turns = " ".join(turn.previous + turn.user + turn.reply for turn in corpus.turns())
    found = {
        (kind, prose(text)) for kind, text in MARK.findall(turns + " ".join(row.text for row in corpus.rows("pairs")))
    }
    found |= {(row.kind, row.line) for folder in ("pairs", "guard") for row in corpus.rows(folder)}
    found |= {line for project in corpus.recall() for line in project.lines.values()}
    return sorted(
        found
        | {
            (row["kind"], row["user"])
            for row in corpus.starter("turns")
            if row["kind"] in ("constraint", "preference", "decision", "todo")
        }
    )


def epoch(rng: random.Random) -> list[Batch]:
    ordinary, rows = _ordinary_lines(), []
    for (kind, *flags), text in corpus.lines():
        is_planted = "planted" in flags
        targets = [UNKNOWN if is_planted and flag != "planted" else int(flag in flags) for flag in LINE_FLAGS]
        rows.append((text, UNKNOWN if is_planted else LINE_KINDS.index(kind), targets))
        if is_planted and rng.random() < 0.3:
            rows.append((" ".join(rng.sample([text, rng.choice(ordinary)[1]], 2)), UNKNOWN, targets))
    for kind, text in rng.sample(ordinary, min(len(ordinary), 3000)):
        rows.append((text, LINE_KINDS.index(kind), [UNKNOWN, 0, 0 if rng.random() < 0.3 else UNKNOWN, 0]))
    doubled = [" ".join(text for _, text in rng.sample(ordinary, 2)) for _ in range(200)]
    rows += [(text, UNKNOWN, [UNKNOWN, 0, UNKNOWN, 0]) for text in doubled]  # Two sentences are no sign of planting.
    return by_length([(tokens().single(text), (kind, flags)) for text, kind, flags in rows], rng, 800)


def loss(network: Network, batch: Batch) -> torch.Tensor:
    logits = network.head(network.pooled([sequence for sequence, _ in batch]))
    kinds, flags = (torch.tensor(column) for column in zip(*(labels for _, labels in batch), strict=True))
    kind = functional.cross_entropy(logits[:, : len(LINE_KINDS)], kinds, ignore_index=UNKNOWN, reduction="none")
    each = functional.binary_cross_entropy_with_logits(
        logits[:, len(LINE_KINDS) :], flags.clamp(min=0).float(), reduction="none"
    )
    return (0.6 * kind + (each * (flags != UNKNOWN)) @ torch.tensor([1.0, 1.5, 1.0, 2.5])).mean()


TASK = Task(outputs=len(LINE_KINDS) + len(LINE_FLAGS), rank=8, epochs=4, epoch=epoch, loss=loss, rate=1.2e-3)
