"""Rebuild the shipped weights: python -m training.train [TASK...]"""

import dataclasses
import importlib
from pathlib import Path

import click
import torch

from jevwatch.engine.model import files
from training import graph, loop

TASKS = ("turn", "pair", "line", "guard", "recall")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(TASKS))
@click.option("--out", type=Path, default=files.SHIPPED, help="Folder for the adapters.")
@click.option("--start-from", type=Path, help="Folder of adapters to go on training from.")
@click.option("--epochs", type=int)
@click.option("--threads", type=int, default=torch.get_num_threads())
def main(names: tuple[str, ...], out: Path, start_from: Path | None, epochs: int | None, threads: int) -> None:
    """Train the named adapters, or all of them."""
    torch.set_num_threads(threads)
    out.mkdir(parents=True, exist_ok=True)
    graph.write()
    for name in names or TASKS:
        task = importlib.import_module(f"training.tasks.{name}").TASK
        task = dataclasses.replace(task, epochs=epochs or task.epochs)
        loop.train(task, out / f"{name}.safetensors", start_from and start_from / f"{name}.safetensors")


if __name__ == "__main__":
    main()
