"""Kill the daemon again and again, then check that each turn was decided once and each line written once.

The daemon is the real one with a scripted engine, forked from this process so that a start costs almost nothing.
"""

import gc
import itertools
import os
import random
import re
import select
import signal
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

import click
import filelock  # noqa: F401  Imported once here, not in each child.
import structlog

from bench.stress.scratch import enabled_project
from jevwatch import daemon
from jevwatch.assist.library import Library
from jevwatch.ingest import notices  # noqa: F401  Likewise.
from jevwatch.process import presence
from jevwatch.store import db as database
from jevwatch_adapters import installed_adapters
from tests.support import Project, ScriptedEngine, claude_records

FACT_EVERY = 5
LOGS_A_PROJECT = 2
EFFECTS = {
    *("Connection.execute", "Connection.executescript", "Connection.__exit__", "Connection.close"),
    *("BufferedWriter.write", "BufferedWriter.flush", "fsync", "replace", "unlink"),
}


class Witness(ScriptedEngine):
    """Words a fact anew at each judging, so that a turn decided twice shows as two lines. Tells of each on a pipe."""

    def __init__(self, pipe: int | None) -> None:
        super().__init__()
        self._pipe = pipe

    def judge(self, turn, existing):
        if self._pipe:
            os.write(self._pipe, b".")
        judgement = super().judge(turn, existing)
        return replace(judgement, facts=[replace(f, text=f"{f.text} {os.urandom(4).hex()}") for f in judgement.facts])


class Chats:
    """Numbered turns over several logs, written in pieces that end in the middle of a record."""

    def __init__(self, first: Project, logs: int) -> None:
        self.projects = [first]
        for number in range(1, logs // LOGS_A_PROJECT):
            self.projects.append(Project.create(first.root.with_name(f"shop-{number}")))
            self.projects[-1].cli("enable", "--no-hooks")
        self._folder = Path.home() / ".claude/projects/-shop"
        self._folder.mkdir(parents=True)
        self._unwritten = [""] * logs
        self._facts: Counter[tuple[Path, str]] = Counter()
        self.turns = 0

    def say(self, log: int, *, is_fact: bool, held_back: int = 0) -> None:
        root = self.projects[log % len(self.projects)].root
        self.turns += 1
        if is_fact:
            self._facts[root, str(self.turns)] = 1
        typed = f"decision: Fact {self.turns}" if is_fact else f"Chore {self.turns}"
        self._unwritten[log] += claude_records(root, typed, "Noted.", session=f"s{log}")
        self._write(log, len(self._unwritten[log]) - held_back)

    def _write(self, log: int, size: int) -> None:
        with (self._folder / f"s{log}.jsonl").open("a") as file:
            file.write(self._unwritten[log][:size])
        self._unwritten[log] = self._unwritten[log][size:]

    def finish(self) -> None:
        for log, rest in enumerate(self._unwritten):
            self._write(log, len(rest))

    def faults(self) -> dict[str, int]:
        whole = re.compile(r"^- \[decision\] Fact (\d+) \w{8}  <!-- id:\w{6} ts:\S+ conf:1.00 -->$", re.MULTILINE)
        found = Counter((p.root, number) for p in self.projects for number in whole.findall(p.file.read_text()))
        turns = self.projects[0].turns()
        return {
            "lines lost": (self._facts - found).total(),
            "lines repeated": (found - self._facts).total(),
            "turns not decided": max(0, self.turns - turns["decided"]),
            "turns repeated": max(0, turns["seen"] - self.turns),
        }


def forked(work: Callable[[], None], pipe: int | None = None) -> int:
    gc.collect()  # No connection to the database may cross a fork.
    return os.fork() or _be_the_child(work, pipe)


def _be_the_child(work: Callable[[], None], pipe: int | None) -> NoReturn:
    try:
        daemon.engine_for = lambda *_, **__: Witness(pipe)
        Library.warm = lambda *_: None  # It would load the model.
        with presence.claimed():
            work()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def was_killed(child: int) -> bool:
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if status not in (0, -signal.SIGKILL):
        raise SystemExit(f"The daemon ended by itself, with status {status}.")
    return status != 0


def run_once() -> None:
    with closing(database.connect()) as db:
        daemon.catch_up(db, lambda: False)
        worker = daemon.new_worker(db)
        while worker.step():
            pass


def at_random(chats: Chats, kills: int, turns: int, logs: int, chance: random.Random) -> str:
    """Each kill comes a random moment after a random number of judgings, so that a slow machine is tried as hard."""
    judged = busy = 0
    for kill in range(1, kills + 1):
        reading, writing = os.pipe()
        child = forked(daemon.serve, writing)
        os.close(writing)
        while chats.turns < turns * kill // kills:
            is_fact, held_back = chance.randrange(FACT_EVERY) == 0, chance.choice((0, 0, chance.randrange(600)))
            chats.say(chance.randrange(logs), is_fact=is_fact, held_back=held_back)
        goal = judged + chance.randint(0, max(0, chats.turns - judged - logs // 2)) * (chance.random() < 0.7)
        is_early = goal == judged
        while judged < goal and select.select([reading], [], [], 2)[0] and (marks := os.read(reading, 4096)):
            judged += len(marks)
        time.sleep(chance.uniform(0, 0.05 if is_early else 0.003))
        os.kill(child, signal.SIGKILL)
        was_killed(child)
        with open(reading, "rb") as rest:
            judged += len(rest.read())
        busy += judged < chats.turns - logs // 2
    return f"{kills} kills, at least {busy} of them with turns waiting"


def _die_at(step: int, work: Callable[[], object]) -> None:
    """Die before the step-th call that touches a file or the database."""
    calls = itertools.count()

    def watch(frame, event, function) -> None:
        if event == "c_call" and function.__qualname__ in EFFECTS and next(calls) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.setprofile(watch)
    work()


def at_each_step(chats: Chats, *, while_rebuilding: bool) -> str:
    for step in itertools.count():
        chats.say(0, is_fact=True)
        if while_rebuilding:
            gc.collect()
            database.path().write_bytes(b"not a database" * 500)
        is_cut_short = was_killed(forked(partial(_die_at, step, database.connect if while_rebuilding else run_once)))
        was_killed(forked(run_once))
        if not is_cut_short:
            break
    return f"{step} kills, one before each step of {'a rebuild' if while_rebuilding else 'a turn'}"


@click.command()
@click.option("--kills", default=1000, show_default=True)
@click.option("--turns", default=20_000, show_default=True)
@click.option("--logs", default=20, show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--each-step", type=click.Choice(("turn", "rebuild")), help="Kill before each step of this instead.")
def main(kills: int, turns: int, logs: int, seed: int, each_step: str | None) -> None:
    """Fails if a turn or a line was lost or repeated."""
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    installed_adapters()
    with enabled_project() as project:
        chats = Chats(project, 1 if each_step else logs)
        gc.collect()
        gc.freeze()
        if each_step:
            done = at_each_step(chats, while_rebuilding=each_step == "rebuild")
        else:
            done = at_random(chats, kills, turns, logs, random.Random(seed))
        chats.finish()
        was_killed(forked(run_once))
        faults = chats.faults()
    print(f"{done}; {chats.turns} turns;", ", ".join(f"{count} {fault}" for fault, count in faults.items()))
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
