"""Decides which log is read next."""

import math
from collections import OrderedDict
from collections.abc import Iterator

from jevwatch.ingest.follower import Follower

LOGS_PER_PASS = 32
_IN_PROGRESS = 8
_READERS = 64


class Agenda:
    """Logs that have just changed go first. A backlog is worked off a few logs at a time, in rotation."""

    def __init__(self) -> None:
        self.live: OrderedDict[Follower, None] = OrderedDict()
        self.backlog: OrderedDict[Follower, None] = OrderedDict()
        self.timers: dict[Follower, float] = {}
        self._in_progress: OrderedDict[Follower, None] = OrderedDict()
        self._readers: OrderedDict[Follower, None] = OrderedDict()

    def __len__(self) -> int:
        return len(self.live) + len(self._in_progress) + len(self.backlog)

    def next_timer(self) -> float:
        return min(self.timers.values(), default=math.inf)

    def one_pass(self, now: float) -> Iterator[Follower]:
        for log in [log for log, due in self.timers.items() if due <= now]:
            del self.timers[log]
            self.live[log] = None
        for _ in range(min(len(self.live), LOGS_PER_PASS)):
            yield self.live.popitem(last=False)[0]
        for _ in range(min(len(self._in_progress), _IN_PROGRESS)):
            if self._in_progress:
                yield self._in_progress.popitem(last=False)[0]
        for _ in range(LOGS_PER_PASS):
            if self.backlog and len(self._in_progress) < _IN_PROGRESS:
                yield self.backlog.popitem(last=False)[0]

    def served(self, log: Follower, *, more: bool) -> None:
        """Note a step, and drop the readers that have waited longest."""
        if more:
            self._in_progress[log] = None
            self._readers.pop(log, None)  # Dropped in the middle of catching up, it might never finish.
            return
        self._readers[log] = None
        self._readers.move_to_end(log)
        if len(self._readers) > _READERS:
            self._readers.popitem(last=False)[0].reader = None

    def forget(self, log: Follower) -> None:
        for queue in (self.live, self.backlog, self.timers, self._in_progress, self._readers):
            queue.pop(log, None)
