"""Take past turns into the queue. Doing it again, or after an interruption, adds only what is missing."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from jevwatch import clock
from jevwatch.capture.intake import admit, note_worktrees
from jevwatch.ingest.scan import Log, find_logs, read_turns
from jevwatch.store.db import Db, transaction

_TURNS_A_COMMIT = 100  # Few enough that a running daemon never waits long for the database.


def logs_since(since: str) -> list[Log]:
    earliest = clock.epoch(since) if since else 0
    return [log for log in find_logs() if log.mtime >= earliest - 2]


def enqueue(
    db: Db,
    logs: Sequence[Log],
    since: str | None,
    on_log: Callable[[Log], None] | None = None,
    on_problem: Callable[[str], None] | None = None,
    only: Path | None = None,
) -> int:
    """`since` is a timestamp, empty for all of history, or None for each project's opt-in. `only` is a project."""
    note_worktrees(db)
    turns, added = read_turns(logs, on_log, on_problem), 0
    while some := list(islice(turns, _TURNS_A_COMMIT)):
        with transaction(db):
            added += admit(db, some, replay_since=since, only=only)
    return added
