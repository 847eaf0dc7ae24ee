"""Rebuild the shipped weights: python -m training.train [STEP...]"""

import dataclasses
import importlib
from pathlib import Path

import click
import torch

from jevwatch.engine.model import files
from training import calibrate, cues, graph, loop

ADAPTERS = ("turn", "pair", "line", "guard", "recall")
STEPS = (*ADAPTERS, "cues", "calibration")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(STEPS))
@click.option("--out", type=Path, default=files.SHIPPED, help="Folder for the adapters.")
@click.option("--real-turns", type=Path, help="Labelled real turns, to calibrate on.")
@click.option("--epochs", type=int)
@click.option("--threads", type=int, default=torch.get_num_threads())
def main(
    names: tuple[str, ...],
    out: Path,
    real_turns: Path | None,
    epochs: int | None,
    threads: int,
) -> None:
    """Run the named steps, or all of them."""
    torch.set_num_threads(threads)
    out.mkdir(parents=True, exist_ok=True)
    graph.write()
    names = names or STEPS
    for name in (name for name in names if name in ADAPTERS):
        task = importlib.import_module(f"training.tasks.{name}").TASK
        task = dataclasses.replace(task, epochs=epochs or task.epochs)
        loop.train(task, out / f"{name}.safetensors")
    if "cues" in names:
        cues.train(out / "cues.safetensors")
    if "calibration" in names:
        calibrate.calibrate(real_turns)


if __name__ == "__main__":
    main()
