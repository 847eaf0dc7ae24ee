"""Reads one log's turns, from its start or from a checkpoint."""

import math
from dataclasses import dataclass

import orjson

from jevwatch.ingest.files import Stream
from jevwatch.ingest.lines import Cursor, blocks
from jevwatch.ingest.problems import Problem
from jevwatch.ingest.salvage import salvage
from jevwatch_adapters import Adapter, Conversation, Record, State
from jevwatch_adapters.events import Prompt, Signal

LINES_WITHOUT_TURNS = 50
_CLOSING_BRACE = ord("}")
_BOM = b"\xef\xbb\xbf"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """A point from which rereading rebuilds everything that a reader holds. It has no chat text."""

    offset: int
    state: State
    ts: str = ""
    discarding: bool = False
    lines: int = 0
    """Lines so far, counted only until the first turn."""

    @classmethod
    def start(cls, name: str) -> "Checkpoint":
        return cls(0, {"session": name})


class Reader:
    """Feeds a log's lines through its adapter into `conversation`, noting `problems` by offset."""

    def __init__(self, adapter: Adapter, checkpoint: Checkpoint) -> None:
        self.cursor = Cursor(checkpoint.offset, checkpoint.discarding)
        self.state = dict(checkpoint.state)
        self.conversation = Conversation(adapter.tool, checkpoint.ts)
        self.problems: list[tuple[Problem, int]] = []
        self._adapter = adapter
        self._parser = adapter.parser(self.state)
        self._lines = checkpoint.lines
        self._turn_start: Checkpoint | None = None
        self._anchor: Checkpoint | None = None

    @property
    def checkpoint(self) -> Checkpoint:
        """The start of the turn whose reply is the latest turn's `previous`, or else of the latest turn."""
        cursor = self.cursor
        return self._anchor or Checkpoint(cursor.offset, dict(self.state), "", cursor.discarding, self._lines)

    def read(self, stream: Stream, *, allowance: float = math.inf, stop: float = math.inf) -> None:
        """Go on from the cursor."""
        ignores, cursor = self._parser.ignores, self.cursor
        for chunk, start, last in blocks(stream, cursor, allowance=allowance, stop=stop, on_too_long=self._too_long):
            base, find = cursor.offset - start, chunk.find
            while start < last:
                end = find(b"\n", start)
                if chunk[end - 1] != _CLOSING_BRACE or not ignores(chunk, start, end):
                    self._line(chunk[start:end], base + start)
                if self._anchor is None:
                    self._count_line(base + start)
                start = end + 1

    def _line(self, line: bytes, offset: int) -> None:
        before = self.state.copy()
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            record = None
        if type(record) is dict:
            self._record(record, offset, before)
        elif line.strip():
            records, lost = salvage(line, self._adapter.recognises)
            if lost or offset or not line.startswith(_BOM):
                self.problems.append((Problem.DAMAGED, offset))
            if lost:  # It may have been a prompt, whose reply must not go to the turn before.
                self.conversation.add(Signal.GAP)
            for record in records:
                self._record(record, offset, before)

    def _record(self, record: Record, offset: int, before: State) -> None:
        conversation = self.conversation
        try:
            for event in self._parser.events(record):
                if type(event) is Prompt:
                    self._mark(Checkpoint(offset, before, conversation.ts))
                elif event is Signal.MALFORMED:
                    self.problems.append((Problem.DAMAGED, offset))
                conversation.add(event)
        except Exception:  # An adapter may be anyone's, and one record must not cost the rest of the log.
            self.problems.append((Problem.DAMAGED, offset))
            conversation.add(Signal.GAP)

    def _mark(self, turn_start: Checkpoint) -> None:
        if turn_start.state.get("holding") and self._turn_start:
            turn_start = self._turn_start  # The parser needs text that it met before this point.
        if self.conversation.reply:
            self._anchor = self._turn_start
        elif not self.conversation.previous:
            self._anchor = turn_start
        self._turn_start = turn_start

    def _count_line(self, offset: int) -> None:
        self._lines += 1
        if self._lines == LINES_WITHOUT_TURNS and not self.state.get("unattended"):
            self.problems.append((Problem.NO_TURNS, offset))

    def _too_long(self) -> None:
        self.problems.append((Problem.TOO_LONG, self.cursor.offset))
        self.conversation.add(Signal.GAP)
