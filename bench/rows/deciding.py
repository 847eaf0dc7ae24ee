"""Commands whose time should be the model's."""

import json
import time
from collections.abc import Iterator
from itertools import islice

from bench import history, texts
from bench.result import Result
from bench.scratch import Scratch, expect
from bench.trial import Trial


def replay(trial: Trial) -> Iterator[Result]:
    turns, cores = trial.size(200, 2000), 2 if trial.clock is time.perf_counter else 1
    with Scratch() as scratch:
        history.of_turns(scratch.home, str(scratch.project), turns)
        took, model = trial.with_model_time(scratch, "run", "--replay", "--once")
        expect(scratch.turns()["decided"] == turns, f"{turns} turns to be decided")
        given = f"{turns:,} turns, {len(scratch.json('list', '--all')):,} lines saved"
        yield Result("`run --replay`", given, took, f"the model on {cores} core(s)", model / cores, 1.3)


def decide(trial: Trial) -> Iterator[Result]:
    turns = trial.size(10, 100)
    existing = [{"id": str(number), "kind": kind, "text": text} for number, (kind, text) in enumerate(texts.lines(20))]
    questions = ({"user": user, "assistant": reply, "existing": existing} for user, reply in texts.turns())
    with Scratch() as scratch:
        stdin = "\n".join(map(json.dumps, islice(questions, turns))).encode()
        took, model = trial.with_model_time(scratch, "decide", "--json", stdin=stdin)
        yield Result("`decide`", f"{turns} turns", took, "the model", model)


def importing(trial: Trial) -> Iterator[Result]:
    statements = trial.size(20, 200)
    with Scratch() as scratch:
        notes = "".join(f"- {text}\n" for _, text in texts.lines(statements))
        (scratch.project / "CLAUDE.md").write_text(f"# Notes\n\n{notes}", encoding="utf-8")
        took, model = trial.with_model_time(scratch, "import", "--apply")
        yield Result("`import --apply`", f"{statements} statements", took, "the model", model)
