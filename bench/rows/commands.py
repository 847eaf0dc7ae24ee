"""Commands that a person waits for."""

import sys
from collections.abc import Iterator
from functools import partial

from bench import meters, texts
from bench.result import Result
from bench.scratch import JEVWATCH, Scratch, expect
from bench.trial import IMPORT_CLICK, Trial

_LOAD_MODEL = [sys.executable, "-c", "from jevwatch.engine.index import embed; embed('a query', 1)"]


def start(trial: Trial) -> Iterator[Result]:
    lines, names = trial.size(250, 2500), ("--help", "list", "status")
    with Scratch(lines) as scratch:
        expect(len(scratch.json("list")) == lines, f"{lines} lines")
        click, *times = trial.race(scratch, IMPORT_CLICK, *([JEVWATCH, name] for name in names))
        for name, took in zip(names, times, strict=True):
            yield Result(f"`{name}`", f"{lines:,} lines", took, "`import click`", click, 3)


def add(trial: Trial) -> Iterator[Result]:
    lines, rounds = trial.size(250, 2500), 7
    with Scratch(lines) as scratch:
        new = ([JEVWATCH, "add", *line] for line in texts.lines(lines + rounds)[lines:])
        jobs = lambda: scratch.run(next(new)), partial(scratch.run, IMPORT_CLICK)
        took, click = meters.medians(*jobs, rounds=rounds, clock=trial.clock)
        yield Result("`add`", f"{lines:,} lines", took, "`import click`", click)


def search(trial: Trial) -> Iterator[Result]:
    lines = trial.size(250, 5000)
    took, load = trial.race(trial.indexed(lines), [JEVWATCH, "search", next(texts.prompts())], _LOAD_MODEL, rounds=3)
    yield Result("`search`", f"{lines:,} lines", took, "loading the model", load)
