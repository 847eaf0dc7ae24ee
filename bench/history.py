"""Write histories of logs into a scratch HOME."""

import random
import time
from collections.abc import Iterator
from functools import cache
from itertools import count, cycle, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from bench import texts
from bench.records import Claude, Codex

TOOL_HEAVY, REAL = 0.95, 0.40
"""The share of a history's bytes that is in records of tool output."""
ELSEWHERE = "/srv/not-enabled"
_TURNS_A_LOG = 12
_STEPS_A_TURN = 9  # As in public logs.


class Written(NamedTuple):
    logs: list[Path]
    turns: int


@cache
def _source_code() -> str:
    """Stands for tool output, with its quotes, braces and line breaks."""
    files = sorted(Path(__file__).parent.parent.glob("jevwatch/**/*.py"))
    return "".join(path.read_text(encoding="utf-8") for path in files) * 8


def sessions(cwd: str, began: float | None = None, seed: int = 0) -> Iterator[Claude | Codex]:
    """Of each client in turn, one after another in time. By default they began a month ago."""
    draw, began = random.Random(seed), began or time.time() - 30 * 86400
    return (client(cwd, began + 60 * number, draw) for number, client in zip(count(), cycle((Claude, Codex))))


def opened(home: Path, session: Claude | Codex) -> BinaryIO:
    (home / session.path).parent.mkdir(parents=True, exist_ok=True)
    file = (home / session.path).open("ab")
    file.write(session.start())
    return file


class _Work:
    """Makes whole turns, with as much tool output as keeps its share."""

    def __init__(self, share: float) -> None:
        self._per_other_byte = share / (1 - share)
        self._draw, self._turns, self._owed = random.Random(0), texts.turns(), 0.0

    def turn(self, session: Claude | Codex) -> bytes:
        user, reply = next(self._turns)
        records = [self._other(session.prompt(user))]
        for _ in range(self._draw.randint(0, 2 * _STEPS_A_TURN)):
            remark = reply[:200] if self._draw.random() < 0.2 else ""
            records.append(self._other(session.work(self._code(500), remark)))
            records.append(session.output(self._code(self._owed / 2)))
            self._owed -= len(records[-1])
        return b"".join([*records, self._other(session.reply(reply))])

    def _other(self, records: bytes) -> bytes:
        self._owed += len(records) * self._per_other_byte
        return records

    def _code(self, mean: float) -> str:
        start = self._draw.randrange(len(_source_code()) // 2)
        return _source_code()[start : start + int(max(mean, 0) * self._draw.expovariate(1))]


def of_size(home: Path, size: int, share: float) -> Written:
    work, logs, turns = _Work(share), [], 0
    for session in sessions(ELSEWHERE):
        if size <= 0:
            break
        logs.append(home / session.path)
        with opened(home, session) as file:
            size -= sum(file.write(work.turn(session)) for _ in range(_TURNS_A_LOG))
        turns += _TURNS_A_LOG
    return Written(logs, turns)


def one_huge_log(home: Path, size: int, longest_line: int) -> Written:
    work, session, turns = _Work(TOOL_HEAVY), next(sessions(ELSEWHERE)), 0
    with opened(home, session) as file:
        for end, line in ((size // 2, longest_line), (size, 0)):
            while file.tell() < end:
                file.write(work.turn(session))
                turns += 1
            file.write(session.output("x" * line))
    return Written([home / session.path], turns)


def of_turns(home: Path, cwd: str, turns: int, turns_a_log: int = _TURNS_A_LOG) -> Written:
    """Talk alone, with no tool calls."""
    talk, logs = islice(texts.turns(), turns), []
    for session in sessions(cwd):
        if not (some := list(islice(talk, turns_a_log))):
            break
        logs.append(home / session.path)
        with opened(home, session) as file:
            file.writelines(session.prompt(user) + session.reply(reply) for user, reply in some)
    return Written(logs, turns)
