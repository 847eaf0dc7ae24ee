"""What happened in a project, for explaining it later: a line's history, recalls, the guard's verdicts."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from jevwatch import clock
from jevwatch.store.db import Db

LINE = "line"
"""A line's history, with its id as the subject. Kept for good; all other events expire with the turns' text."""
TOLD = "told"
"""How far the user has been told the news. A project's latest is kept too, or old news would be told again."""


class Event(NamedTuple):
    seq: int
    ts: str
    what: str
    subject: str
    detail: dict[str, Any]


def add(db: Db, project: Path, what: str, subject: str = "", /, **detail: Any) -> None:
    """Text in `detail` must be scrubbed already."""
    db.execute(
        "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)",
        (str(project), clock.stamp(), what, subject, json.dumps(detail)),
    )


def latest(db: Db, project: Path, what: str, most: int, subject: str | None = None) -> list[Event]:
    """Newest first."""
    rows = db.execute(
        "SELECT seq, ts, what, subject, detail FROM events "
        "WHERE project = ? AND what = ? AND subject = coalesce(?, subject) ORDER BY seq DESC LIMIT ?",
        (str(project), what, subject, most),
    )
    return [Event(seq, ts, kind, about, json.loads(detail)) for seq, ts, kind, about, detail in rows]


def expire(db: Db, before: str) -> None:
    db.execute(
        "DELETE FROM events WHERE ts < ? AND what != ? "
        "AND seq NOT IN (SELECT max(seq) FROM events WHERE what = ? GROUP BY project)",
        (before, LINE, TOLD),
    )
