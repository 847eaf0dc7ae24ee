"""Fit the linear model over words and word pairs."""

from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import save_file
from torch.nn import functional

from jevwatch.engine.model.cues import BUCKETS, buckets, weighted
from jevwatch.engine.prose import prose
from training import corpus
from training.loop import minimise

RAREST = 3
PENALTY = 1 / 8


def train(out: Path) -> None:
    turns = list(corpus.turns())
    texts = [[prose(corpus.unmarked(text)) for text in (turn.user, turn.reply)] for turn in turns]
    targets = torch.tensor([["⟦" in text for text in (turn.previous, turn.user, turn.reply)] for turn in turns]).float()
    seen = np.concatenate([buckets(*side) for pair in texts for side in zip(("user", "reply"), pair, strict=True)])
    counts = np.bincount(seen, minlength=BUCKETS)
    rarity = ((counts >= RAREST) * (1 + np.log(len(turns) / np.maximum(counts, 1)))).astype(np.float32)
    rows, values = zip(*(weighted(*pair, rarity) for pair in texts), strict=True)
    offsets = torch.tensor([0, *map(len, rows[:-1])]).cumsum(0)
    flat_rows, flat_values = torch.tensor(np.concatenate(rows)), torch.tensor(np.concatenate(values))
    weights, bias = torch.zeros(BUCKETS, 3, requires_grad=True), torch.zeros(3, requires_grad=True)

    def loss() -> torch.Tensor:
        logits = (
            functional.embedding_bag(flat_rows, weights, offsets, mode="sum", per_sample_weights=flat_values) + bias
        )
        return (
            functional.binary_cross_entropy_with_logits(logits, targets, reduction="sum")
            + PENALTY * weights.square().sum()
        )

    minimise(loss, [weights, bias])
    tables = {"rarity": rarity, "weights": weights.detach().numpy(), "bias": bias.detach().numpy()}
    save_file({name: table.astype(np.float16) for name, table in tables.items()}, out)
