"""Picks one form of each spooled turn, in the order sent."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

import orjson

from jevwatch.ingest.discover import Log
from jevwatch_adapters import Turn


class _Entry(NamedTuple):
    sent: str
    log: int
    sequence: int
    rank: tuple[str, bool, int]
    """Among copies, the lowest is the original."""
    descriptor: int
    offset: int
    length: int


class Index:
    """Where each turn's best form lies in the spools."""

    def __init__(self, logs: list[Log], on_log: Callable[[Log], None], on_problem: Callable[[str], None]) -> None:
        self.logs = logs
        self.done: set[int] = set()
        self._on_log, self._on_problem = on_log, on_problem
        self._entries: dict[str, _Entry] = {}
        self._absorbed: dict[int, int] = {}
        self._latest: dict[int, str] = {}

    def absorb(self, descriptor: int) -> None:
        """Take in a spool's new lines, without moving the offset at which its writer goes on."""
        offset, size = self._absorbed.get(descriptor, 0), 1 << 18
        while True:
            chunk = os.pread(descriptor, size, offset)
            *lines, _ = chunk.split(b"\n")
            for line in lines:
                self._line(line, descriptor, offset)
                offset += len(line) + 1
            if len(chunk) < size:
                break
            size *= 1 if lines else 2
        self._absorbed[descriptor] = offset

    def turns(self) -> Iterator[Turn]:
        for entry in sorted(self._entries.values()):
            yield Turn(*orjson.loads(os.pread(entry.descriptor, entry.length, entry.offset)))

    def _line(self, line: bytes, descriptor: int, offset: int) -> None:
        header, _, fields = line.partition(b"\t")
        match orjson.loads(header):
            case ["turn", log, turn_id, ts, started, answered]:
                # A clock set back must not reorder one log's turns.
                sent = self._latest[log] = max(ts, self._latest.get(log, ts))
                rank = (started, not answered, log)
                entry = _Entry(sent, log, offset, rank, descriptor, offset + len(header) + 1, len(fields))
                known = self._entries.get(turn_id)
                if known and known.log == log and (answered or known.rank[1]):
                    self._entries[turn_id] = entry._replace(sent=known.sent, sequence=known.sequence)
                elif not known or (known.log != log and rank < known.rank):
                    self._entries[turn_id] = entry
            case ["problem", text]:
                self._on_problem(text)
            case ["done", log]:
                self.done.add(log)
                self._on_log(self.logs[log])
