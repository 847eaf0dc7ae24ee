"""The durable queue. A turn is pending, decided or failed, and its row is never deleted for age."""

import json
import random
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from jevwatch import clock
from jevwatch.store.db import Db
from jevwatch.text import digest

MOST_ATTEMPTS = 5
FIRST_WAIT, LONGEST_WAIT = 15, 600
LONGEST_HOLD = 86400
EVERYTHING = ""
"""The scope of a hold on the whole queue. Any other scope is a worktree."""


class Queued(NamedTuple):
    """A scrubbed turn. The texts are empty once it has been decided for longer than `keep_days`."""

    id: str
    project: str
    root: str
    log: str
    tool: str
    session: str
    ts: str
    replayed: bool
    """It was found by a replay, so live turns go before it."""
    user: str
    assistant: str
    previous: str
    context: str
    verdict: bytes | None = None
    attempts: int = 0


class Hold(NamedTuple):
    scope: str
    reason: str
    attempts: int
    until: float


COLUMNS = ", ".join(Queued._fields)
_NO_TEXT = "user = '', assistant = '', previous = '', context = '', verdict = NULL"


def _reply_digest(reply: str) -> str:
    return reply and digest(reply)


def backoff(attempts: int) -> float:
    return float(min(LONGEST_WAIT, FIRST_WAIT * 2 ** min(attempts - 1, 10)) * random.uniform(0.75, 1))


def add(db: Db, turn: Queued) -> bool:
    """Whether there is new work. A copy is ignored; the same turn with a later reply is queued again."""
    cursor = db.execute(
        f"INSERT INTO turns ({COLUMNS}, reply_digest) VALUES ({'?, ' * len(turn)}?) "
        "ON CONFLICT (id) DO UPDATE SET state = 'pending', attempts = 0, due = 0, verdict = NULL, "
        "log = excluded.log, user = excluded.user, assistant = excluded.assistant, "
        "reply_digest = excluded.reply_digest "
        "WHERE excluded.reply_digest NOT IN ('', reply_digest) "
        "AND (reply_digest = '' OR (log IN ('', excluded.log) AND NOT excluded.replayed))",
        (*turn, _reply_digest(turn.assistant)),
    )
    return cursor.rowcount > 0


def has(db: Db, turn: Queued) -> bool:
    return bool(db.execute("SELECT 1 FROM turns WHERE id = ?", (turn.id,)).fetchone())


def has_reply_between(db: Db, session: str, start: str, end: str) -> bool:
    query = "SELECT 1 FROM turns WHERE session = ? AND ts >= ? AND ts < ? AND reply_digest != ''"
    return bool(db.execute(query, (session, start, end)).fetchone())


def due(db: Db, projects: Iterable[Path], most: int) -> list[Queued]:
    """Live turns, then replayed ones, each oldest first. A time too far ahead means that the clock was set back."""
    now, held = time.time(), _held(db)
    if EVERYTHING in held:
        return []
    rows = db.execute(
        f"SELECT {COLUMNS} FROM turns INDEXED BY turns_in_order WHERE state = 'pending' AND (due <= ? OR due > ?) "
        "AND project IN (SELECT value FROM json_each(?)) AND root NOT IN (SELECT value FROM json_each(?)) "
        "ORDER BY replayed, ts, seq LIMIT ?",
        (now, now + LONGEST_WAIT, json.dumps([str(project) for project in projects]), json.dumps(held), most),
    )
    return [Queued(*row) for row in rows]


def _held(db: Db) -> list[str]:
    now = time.time()
    return [h.scope for h in holds(db) if 0 < h.until - now <= (LONGEST_HOLD if h.scope == EVERYTHING else FIRST_WAIT)]


def is_held(db: Db) -> bool:
    return EVERYTHING in _held(db)


def record_verdict(db: Db, turn: Queued, verdict: bytes, ms: float) -> None:
    """Done before the file is touched, so that after a crash the same lines are written and no others."""
    db.execute(
        "UPDATE turns SET verdict = ?, ms = ? WHERE id = ? AND reply_digest = ?",
        (verdict, ms, turn.id, _reply_digest(turn.assistant)),
    )


def acknowledge(db: Db, turn: Queued, action: str) -> bool:
    """False, and the turn stays pending, if its reply changed while it was being decided."""
    cursor = db.execute(
        "UPDATE turns SET state = 'decided', action = ?, decided_at = ?, error = '' WHERE id = ? AND reply_digest = ?",
        (action, clock.stamp(), turn.id, _reply_digest(turn.assistant)),
    )
    db.execute("DELETE FROM holds WHERE scope IN (?, ?)", (turn.root, EVERYTHING))
    return cursor.rowcount > 0


def pass_over(db: Db, turn: Queued) -> bool:
    """End a turn that a lost database had decided. False if it was decided here, and is back with a new reply."""
    cursor = db.execute(
        f"UPDATE turns SET state = 'decided', action = 'skip', decided_at = ?, error = '', {_NO_TEXT} "
        "WHERE id = ? AND action IS NULL",
        (clock.stamp(), turn.id),
    )
    return cursor.rowcount > 0


def fail(db: Db, turn: Queued, error: str) -> None:
    attempts = turn.attempts + 1
    db.execute(
        "UPDATE turns SET state = ?, attempts = ?, due = ?, error = ? WHERE id = ?",
        (
            "failed" if attempts >= MOST_ATTEMPTS else "pending",
            attempts,
            time.time() + backoff(attempts),
            error,
            turn.id,
        ),
    )


def holds(db: Db) -> list[Hold]:
    return [Hold(*row) for row in db.execute("SELECT * FROM holds")]


def hold_worktree(db: Db, root: str, reason: str, seconds: float) -> bool:
    """Whether the reason is new."""
    is_new = not db.execute("SELECT 1 FROM holds WHERE scope = ? AND reason = ?", (root, reason)).fetchone()
    db.execute("REPLACE INTO holds VALUES (?, ?, 1, ?)", (root, reason, time.time() + seconds))
    return is_new


def hold_everything(db: Db, reason: str, at_least: float) -> None:
    attempts = 1 + sum(hold.attempts for hold in holds(db) if hold.scope == EVERYTHING)
    wait = min(LONGEST_HOLD, max(at_least, backoff(attempts)))
    db.execute("REPLACE INTO holds VALUES (?, ?, ?, ?)", (EVERYTHING, reason, attempts, time.time() + wait))


def release_everything(db: Db) -> None:
    db.execute("DELETE FROM holds WHERE scope = ?", (EVERYTHING,))


def unasked_sizes(db: Db, projects: Iterable[Path]) -> list[int]:
    """The length in characters of each turn that an engine has yet to judge."""
    rows = db.execute(
        "SELECT length(user) + length(assistant) + length(previous) + length(context) FROM turns "
        "WHERE state = 'pending' AND verdict IS NULL AND project IN (SELECT value FROM json_each(?))",
        (json.dumps([str(project) for project in projects]),),
    )
    return [size for (size,) in rows]


def release_worktrees(db: Db) -> None:
    db.execute("DELETE FROM holds WHERE scope != ?", (EVERYTHING,))


def retry(db: Db) -> int:
    """Make every waiting and failed turn due now, and count them."""
    db.execute("DELETE FROM holds")
    return db.execute(
        "UPDATE turns SET state = 'pending', attempts = 0, due = 0 WHERE state IN ('pending', 'failed')"
    ).rowcount


def counts(db: Db) -> dict[str, int]:
    states = {"pending": 0, "decided": 0, "failed": 0} | dict(
        db.execute("SELECT state, count(*) FROM turns GROUP BY 1")
    )
    return {"seen": sum(states.values()), **states}


def last_error(db: Db) -> str:
    row = db.execute(
        "SELECT error FROM turns WHERE state IN ('pending', 'failed') AND error != '' ORDER BY due DESC"
    ).fetchone()
    return str(row[0]) if row else ""


def last_progress(db: Db, project: Path) -> str | None:
    ts: str | None = db.execute("SELECT max(decided_at) FROM turns WHERE project = ?", (str(project),)).fetchone()[0]
    return ts


def actions(db: Db) -> dict[str, int]:
    """How many turns were saved, sent to review and skipped."""
    return dict(db.execute("SELECT action, count(*) FROM turns WHERE state = 'decided' GROUP BY 1"))


def erase_text(db: Db, before: str) -> None:
    """The row stays, so that the turn is not taken again."""
    db.execute(
        f"UPDATE turns SET {_NO_TEXT} WHERE verdict IS NOT NULL AND decided_at < ? AND +state = 'decided'",
        (before,),
    )


def failed_count(db: Db) -> int:
    return int(db.execute("SELECT count(*) FROM turns WHERE state = 'failed'").fetchone()[0])
