"""Follows one log through appends, rewrites and restarts."""

import time
from dataclasses import dataclass, replace
from hashlib import blake2b

from jevwatch.ingest.files import COMPRESSED, Stamp, Stream, log_name, open_log
from jevwatch.ingest.position import Position
from jevwatch.ingest.problems import Problem
from jevwatch.ingest.reader import Checkpoint, Reader
from jevwatch_adapters import Adapter, Turn

ALLOWANCE = 1024 * 1024
# How long a log must be still before a turn with no end marker is handed over. A silent tool can run for minutes.
IDLE_AFTER_REPLY = 10.0
IDLE_WITHOUT_REPLY = 120.0
_TAIL = 4096  # Records end alike, so this must reach back past the last one's boilerplate.


@dataclass(frozen=True, slots=True)
class Batch:
    """What one step found. It counts only once it is committed."""

    position: Position
    turns: list[Turn]
    problems: list[tuple[Problem, int]]


@dataclass(slots=True, eq=False)
class Follower:
    key: str
    path: str
    adapter: Adapter
    position: Position | None = None
    """The last one committed."""
    seen: Stamp | None = None
    """The file at the last look, whether or not it was read."""
    reader: Reader | None = None
    """May be dropped at any time: `position` is enough to rebuild it."""
    close_at: float | None = None
    """When the open turn will have been idle for long enough."""
    failures: int = 0
    _last: Batch | None = None

    def step(self, stamp: Stamp, now: float) -> Batch | None:
        """Read up to an allowance. None while still rebuilding the reader, which yields nothing new."""
        path = self.path + COMPRESSED if stamp.compressed else self.path
        if self.reader and self.position and self.position.stamp == stamp:
            return self._batch(self.reader, stamp, self.position.tail, now)
        with open_log(path) as stream:  # One handle throughout, in case the file is replaced meanwhile.
            if self.position and _tail(stream, self.position.offset) != self.position.tail:
                self.position = self.reader = None
            position = self.position
            checkpoint = position.checkpoint if position else Checkpoint.start(log_name(self.path))
            reader = self.reader = self.reader or Reader(self.adapter, checkpoint)
            # A compressed log is decompressed from its start at every step, so the steps must grow.
            allowance = max(ALLOWANCE, reader.cursor.offset if stamp.compressed else 0)
            if position and not _catch_up(reader, stream, position, allowance):
                return None
            reader.read(stream, allowance=allowance)
            return self._batch(reader, stamp, _tail(stream, reader.cursor.offset), now)

    def last_batch(self) -> Batch | None:
        """The open turn of a log that has vanished. It is kept, since it cannot be reread if the commit fails."""
        if self.reader and self.position and self.reader.cursor.offset == self.position.offset:
            self.reader.conversation.close()
            self._last = Batch(replace(self.position, open_turn=False), self.reader.conversation.take(), [])
        return self._last

    def _batch(self, reader: Reader, stamp: Stamp, tail: str, now: float) -> Batch:
        conversation, at_end = reader.conversation, reader.cursor.at_end
        if self.close_at is None or not self.position or self.position.stamp != stamp:
            idle = IDLE_AFTER_REPLY if conversation.reply else IDLE_WITHOUT_REPLY
            self.close_at = now + idle - max(0.0, time.time() - stamp.mtime)
        # Short of the end, the next bytes may still change the latest turn.
        if at_end and (conversation.ended or now >= self.close_at):
            conversation.close()
        if not conversation.is_open:
            self.close_at = None
        position = Position(
            path=self.path,
            offset=reader.cursor.offset,
            tail=tail,
            stamp=stamp if at_end else None,
            open_turn=conversation.is_open,
            checkpoint=reader.checkpoint,
        )
        problems, reader.problems = reader.problems, []
        return Batch(position, list({turn.id: turn for turn in conversation.take()}.values()), problems)


def _catch_up(reader: Reader, stream: Stream, position: Position, allowance: int) -> bool:
    """Reread towards the position, dropping what was already handed over or reported."""
    if reader.cursor.offset >= position.offset:
        return True
    reader.read(stream, allowance=allowance, stop=position.offset)
    done = reader.cursor.at_end or reader.cursor.offset >= position.offset
    if done and not position.open_turn:
        reader.conversation.close()
    reader.conversation.take()
    reader.problems.clear()
    return done


def _tail(stream: Stream, offset: int) -> str:
    start = max(0, offset - _TAIL)
    stream.seek(start)
    return blake2b(stream.read(offset - start), digest_size=16).hexdigest()
