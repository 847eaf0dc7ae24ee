"""Reading logs."""

import sys
from collections.abc import Iterator

from bench import history
from bench.result import Result
from bench.scratch import JEVWATCH, Command, Scratch, expect, helper
from bench.trial import IMPORT_CLICK, Trial

_TURNS = [JEVWATCH, "turns", "--json"]


def _expect_all_turns(scratch: Scratch, written: history.Written) -> None:
    expect(scratch.run(_TURNS).count(b"\n") == written.turns, f"{written.turns} turns")


def _turns(trial: Trial, shape: str, share: float, of_cat: float | None, of_orjson: float) -> Iterator[Result]:
    size = trial.size(150e6, 1500e6)
    with Scratch() as scratch:
        written = history.of_size(scratch.home, size, share)
        _expect_all_turns(scratch, written)
        ours, cat, parse = trial.race(scratch, _TURNS, ["cat", *written.logs], helper("parse", *written.logs), rounds=3)
        row = f"`turns`, {shape}", f"{size / 1e6:,.0f} MB", ours
        yield Result(*row, "`cat`", cat, of_cat)
        yield Result(*row, "orjson on every line", parse, of_orjson)
        if trial.ccusage:
            yield Result(
                *row, "ccusage", *trial.race(scratch, [trial.ccusage, "daily", "--offline", "--json"], rounds=3)
            )


def tool_heavy(trial: Trial) -> Iterator[Result]:
    return _turns(trial, "tool-heavy", history.TOOL_HEAVY, of_cat=3, of_orjson=0.5)


def real_shape(trial: Trial) -> Iterator[Result]:
    return _turns(trial, "real shape", history.REAL, of_cat=None, of_orjson=1)


def huge_log(trial: Trial) -> Iterator[Result]:
    """The log's project is not enabled, so the model is never loaded. `run` imports its libraries, though."""
    size, line = trial.size(500e6, 5000e6), trial.size(10e6, 100e6)
    with Scratch() as scratch:
        _expect_all_turns(scratch, history.one_huge_log(scratch.home, size, line))

        def peak(command: Command) -> float:
            return int(scratch.run(helper("peak", *command))) / 1e6

        given, once = f"{size / 1e6:,.0f} MB log, {line / 1e6:g} MB line", peak([JEVWATCH, "run", "--once"])
        model = peak([sys.executable, "-c", "import onnxruntime, tokenizers"]) - peak(IMPORT_CLICK)
        yield Result("Peak RSS of `turns`", given, peak(_TURNS), "budget", 100, 1, "MB")
        what = f"Peak RSS of `run --once`, less {model:.0f} MB for the model's libraries"
        yield Result(what, given, once - model, "budget", 100, 1, "MB")
