"""The training loop that all adapters share."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import torch
from safetensors.numpy import load_file, save_file

from jevwatch.engine.model import fetch
from jevwatch.engine.model.tokens import Sequence, Tokens
from training.network import Network

Example = tuple[Sequence, Any]
Batch = list[Example]


@dataclass(frozen=True)
class Task:
    outputs: int
    rank: int
    epochs: int
    epoch: Callable[[random.Random], list[Batch]]
    """One pass's batches, varied anew each time."""
    loss: Callable[[Network, Batch], torch.Tensor]
    rate: float = 1e-3
    runs: int = 1
    """From one start, in different orders. Their average does better on real text than either."""
    starts_from: str = ""
    """Another adapter of the same rank, trained earlier into the same folder."""


@cache
def tokens() -> Tokens:
    return Tokens(fetch.base_file("tokenizer.json"))


def by_length(examples: list[Example], rng: random.Random, most_tokens: int) -> list[Batch]:
    """Batches of like length, since padding costs as much as text."""
    batches: list[Batch] = [[]]
    for example in sorted(examples, key=lambda e: (-(-len(e[0].ids) // 8), rng.random())):
        if (len(batches[-1]) + 1) * len(example[0].ids) > most_tokens:
            batches.append([])
        batches[-1].append(example)
    return batches


def train(task: Task, out: Path) -> None:
    results = []
    for seed in range(task.runs):
        _run(task, out, seed)
        results.append(load_file(out))
    save_file({name: sum(result[name] for result in results) / task.runs for name in results[0]}, out)


def _run(task: Task, out: Path, seed: int) -> None:
    """Writes the running average of the weights to `out` after every pass."""
    torch.manual_seed(0)
    rng = random.Random(seed)
    network = Network(task.outputs, task.rank)
    if task.starts_from:
        network.load(out.with_stem(task.starts_from))
    average = Network(task.outputs, task.rank)
    optimiser = torch.optim.AdamW(network.parameters(), task.rate, weight_decay=0.05, fused=True)
    began = time.monotonic()
    for epoch in range(task.epochs):
        batches, total = task.epoch(rng), 0.0
        rng.shuffle(batches)
        for step, batch in enumerate(batches):
            progress = (epoch + step / len(batches)) / task.epochs
            optimiser.param_groups[0]["lr"] = task.rate * min(progress / 0.05, 1.05 - progress)
            loss = task.loss(network, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            total += loss.item()
            with torch.no_grad():
                for mean, now in zip(average.parameters(), network.parameters(), strict=True):
                    mean.lerp_(now, 1.0 if progress < 0.1 else min(1.0, 2 / len(batches)))
        average.save(out)
        print(
            f"{out.stem}: pass {epoch + 1}, loss {total / len(batches):.3f}, {time.monotonic() - began:.0f} s",
            flush=True,
        )


def minimise(loss: Callable[[], torch.Tensor], parameters: list[torch.Tensor]) -> None:
    """For the small linear models."""
    optimiser = torch.optim.LBFGS(parameters, max_iter=200, history_size=10, line_search_fn="strong_wolfe")

    def step() -> torch.Tensor:
        optimiser.zero_grad()
        (value := loss()).backward()
        return value

    optimiser.step(step)
