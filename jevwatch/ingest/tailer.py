"""Delivers every log's new turns to a ledger. Notices make it quick; polling and sweeping make it certain."""

import heapq
import math
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Protocol

from jevwatch.ingest import files
from jevwatch.ingest.agenda import LOGS_PER_PASS, Agenda
from jevwatch.ingest.follower import Batch, Follower
from jevwatch.ingest.problems import Problem, reason
from jevwatch.ingest.roster import Roster
from jevwatch_adapters import Adapter, Turn, installed_adapters

if TYPE_CHECKING:
    from jevwatch.ingest.notices import Notices

# Recent logs are polled, since macOS reports no appends to a file that its writer keeps open.
POLL_DURING_TURN = 0.05
POLL_BETWEEN_TURNS = 1.0
RECENT = 3600.0
# Sweeps are spaced to take this share of a core, within these bounds in seconds.
SWEEP_SHARE = 0.001
MIN_SWEEP, MAX_SWEEP = 2.0, 120.0
MAX_BACKOFF = 60.0


class Ledger(Protocol):
    """Where turns and positions are stored."""

    def positions(self) -> Iterable[tuple[str, bytes]]: ...

    def commit(self, log: str, position: bytes, turns: Sequence[Turn]) -> None:
        """Store all of this or, by raising, none. A turn that this log gave before is an amendment."""

    def drop(self, log: str) -> None: ...

    def report(self, log: str, problem: str, detail: str) -> None: ...


class Tailer:
    """Only `wake` and `since` may be used from another thread."""

    def __init__(
        self,
        ledger: Ledger,
        since: float,
        *,
        adapters: Sequence[Adapter] | None = None,
        clock: Callable[[], float] | None = None,
    ) -> None:
        self._ledger = ledger
        self._since = since
        self._clock = clock or (lambda: time.monotonic())
        self._roster = Roster(installed_adapters() if adapters is None else adapters, ledger.positions())
        self._agenda = Agenda()
        self._recent: dict[Follower, None] = {}
        self._sweep_at = self._poll_at = -math.inf
        self._reported: set[tuple[Problem, str]] = set()
        self._notices: Notices | None = None
        self._noticed: dict[str, Adapter] = {}
        self._lock = threading.Lock()
        self._woken = threading.Event()

    @property
    def since(self) -> float:
        """Logs last modified before this time are not opened until they change."""
        return self._since

    @since.setter
    def since(self, value: float) -> None:
        earlier, self._since = value < self._since, value
        if earlier:
            self._sweep_at = -math.inf
            self.wake()

    def start(self) -> None:
        """Ask for change notices."""
        from jevwatch.ingest.notices import Notices

        self._notices = self._notices or Notices(self._on_notice)
        self._watch_roots()

    def stop(self) -> None:
        if self._notices:
            self._notices.stop()
            self._notices = None

    def wake(self) -> None:
        self._woken.set()

    def wait(self, stop_after: float) -> None:
        """Sleep until there may be something to do, for at most `stop_after` seconds."""
        due = min(self._sweep_at, self._agenda.next_timer(), self._poll_at if self._recent else math.inf)
        self._woken.wait(0 if self._agenda else max(0.0, min(stop_after, due - self._clock())))
        self._woken.clear()

    def poll(self) -> bool:
        """Make one bounded pass. True when more is ready right now."""
        now = self._clock()
        with self._lock:
            noticed, self._noticed = self._noticed, {}
        changed = [self._roster.admit(path, adapter) for path, adapter in noticed.items() if files.exists(path)]
        if now >= self._sweep_at:
            self._sweep(now)
        for log in (*changed, *self._recent):
            if self._look(log):
                self._agenda.live[log] = None
        for log in self._agenda.one_pass(now):
            self._visit(log, now)
        told = self._notices and sys.platform == "linux" and not self._reported
        busy = not told and any(log.close_at is not None for log in self._recent)
        self._poll_at = now + (POLL_DURING_TURN if busy else POLL_BETWEEN_TURNS)
        return bool(self._agenda) or now >= self._sweep_at

    def _on_notice(self, path: str) -> None:
        path = path.removesuffix(files.COMPRESSED)
        if adapter := self._roster.owner(path):
            with self._lock:
                self._noticed[path] = adapter
            self.wake()

    def _watch_roots(self) -> None:
        for root in self._roster.roots:
            if self._notices and (Problem.NO_NOTICES, root) not in self._reported:
                try:
                    self._notices.watch(root)
                except OSError as error:
                    self._report_once(Problem.NO_NOTICES, root, error)

    def _sweep(self, now: float) -> None:
        began = time.thread_time()
        self._sweep_at = now + MAX_SWEEP
        self._watch_roots()
        found = set(self._roster.walk(lambda path, error: self._report_once(Problem.UNREADABLE, path, error)))
        changed = sorted(filter(self._look, found), key=_mtime)
        for log in [log for log in self._roster.by_path.values() if log not in found]:
            if not files.exists(log.path):
                self._retire(log, now)
        cutoff = time.time() - RECENT
        recent = heapq.nlargest(LOGS_PER_PASS, (log for log in found if _mtime(log) > cutoff), key=_mtime)
        self._recent = dict.fromkeys(reversed(recent))
        # Oldest first, so that an original precedes its copies, unless that would keep a live session waiting.
        crowded = len(self._agenda) + len(changed) > LOGS_PER_PASS // 4
        for log in changed:
            (self._agenda.live if crowded and log in self._recent else self._agenda.backlog)[log] = None
        self._sweep_at = min(self._sweep_at, now + max((time.thread_time() - began) / SWEEP_SHARE, MIN_SWEEP))

    def _look(self, log: Follower) -> bool:
        """Say whether a log needs a visit, without opening it."""
        if log.failures:
            return False  # Its timer brings it back.
        try:
            stamp = files.stamp(log.path)
        except OSError:
            return True  # The visit reports it.
        before, log.seen = log.seen, stamp
        if stamp is None:
            return False
        if log.position:
            return stamp != log.position.stamp or (log.position.open_turn and log not in self._agenda.timers)
        return stamp.size > 0 and (stamp.mtime >= self._since or before not in (None, stamp))

    def _visit(self, log: Follower, now: float) -> None:
        self._agenda.forget(log)
        try:
            log.seen = files.stamp(log.path)
            if log.seen is None:
                raise FileNotFoundError(log.path)
            batch = log.step(log.seen, now)
        except FileNotFoundError:
            log.failures, self._sweep_at = 0, -math.inf  # Only a sweep can tell moved from deleted.
            self._agenda.served(log, more=False)
            return
        except Exception as error:  # Whatever is wrong with one log, the others go on.
            self._back_off(log, Problem.UNREADABLE, error, now)
            return
        if batch is None or self._commit(log, batch, now):
            self._agenda.served(log, more=batch is None or batch.position.stamp is None)
            if log.close_at is not None:
                self._agenda.timers[log] = log.close_at
            self._keep_polling(log)

    def _keep_polling(self, log: Follower) -> None:
        if _mtime(log) > time.time() - RECENT:
            self._recent[log] = None
            if len(self._recent) > LOGS_PER_PASS:
                del self._recent[min(self._recent, key=_mtime)]

    def _commit(self, log: Follower, batch: Batch, now: float) -> bool:
        try:
            if batch.turns or batch.position != log.position:
                self._ledger.commit(log.key, batch.position.encode(), batch.turns)
        except Exception as error:
            self._back_off(log, Problem.NOT_STORED, error, now)
            return False
        log.position, log.failures = batch.position, 0
        for problem, offset in batch.problems:  # After the commit, so that a retry does not count them twice.
            self._report(log.key, problem, f"{log.path}, byte {offset}")
        return True

    def _back_off(self, log: Follower, problem: Problem, error: Exception, now: float) -> None:
        if not log.failures:
            self._report(log.key, problem, f"{log.path}: {reason(error)}")
        log.reader = None  # It has run ahead of what is stored.
        self._agenda.timers[log] = now + min(2.0 ** min(log.failures, 10), MAX_BACKOFF)
        log.failures += 1

    def _retire(self, log: Follower, now: float) -> None:
        if (batch := log.last_batch()) and batch.turns and not self._commit(log, batch, now):
            return
        self._agenda.forget(log)
        self._roster.remove(log)
        with suppress(Exception):  # A position left behind is dropped at the next start.
            self._ledger.drop(log.key)

    def _report_once(self, problem: Problem, path: str, error: OSError) -> None:
        if (problem, path) not in self._reported:
            self._reported.add((problem, path))
            self._report(path, problem, f"{path}: {reason(error)}")

    def _report(self, log: str, problem: Problem, detail: str) -> None:
        with suppress(Exception):  # The ledger may be the very thing that is failing.
            self._ledger.report(files.storable(log), problem.value, files.storable(detail))


def _mtime(log: Follower) -> float:
    return log.seen.mtime if log.seen else 0.0
