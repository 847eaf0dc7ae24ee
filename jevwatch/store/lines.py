"""Our copy of each line that this user saved, trusted or forgot: where it came from and what became of it."""

from pathlib import Path
from typing import Literal, NamedTuple

from jevwatch.store.db import Db

Origin = Literal["user", "previous", "reply", "add", "review", "trust", "import", "agent", "file"]
State = Literal["writing", "uncommitted", "committed", "vanished", "dead"]
VOUCHED_FOR = ("user", "add", "review", "trust")
"""Origins of text that the user typed or approved."""
BY_AGENT = ("reply", "agent")
"""Origins of text that an agent wrote and no person agreed to."""


class Record(NamedTuple):
    project: str
    id: str
    kind: str
    text: str
    ts: str
    always: bool
    root: str
    origin: Origin
    turn: str
    topic: str
    state: State
    forgotten: str
    """When the user forgot it, or empty."""
    saved_at: str


def put(db: Db, record: Record) -> None:
    db.execute(f"REPLACE INTO lines VALUES ({', '.join('?' * len(record))})", record)


def get(db: Db, project: Path, line_id: str) -> Record | None:
    row = db.execute("SELECT * FROM lines WHERE project = ? AND id = ?", (str(project), line_id)).fetchone()
    return Record(*row) if row else None


def of_project(db: Db, project: Path) -> dict[str, Record]:
    rows = db.execute("SELECT * FROM lines WHERE project = ? ORDER BY saved_at", (str(project),))
    return {row[1]: Record(*row) for row in rows}


def topics_of(db: Db, project: Path) -> dict[str, str]:
    return dict(db.execute("SELECT id, topic FROM lines WHERE project = ? AND topic != ''", (str(project),)))


def in_state(db: Db, project: Path, state: State) -> list[Record]:
    rows = db.execute("SELECT * FROM lines WHERE project = ? AND state = ? ORDER BY saved_at", (str(project), state))
    return [Record(*row) for row in rows]


def set_state(db: Db, project: Path, line_id: str, state: State) -> None:
    db.execute("UPDATE lines SET state = ? WHERE project = ? AND id = ?", (state, str(project), line_id))


def revision(db: Db, project: Path) -> int:
    """Changes whenever a record of the project does."""
    row = db.execute("SELECT revision FROM revisions WHERE project = ?", (str(project),)).fetchone()
    return int(row[0]) if row else 0


def roots_with(db: Db, project: Path, state: State) -> list[str]:
    rows = db.execute("SELECT DISTINCT root FROM lines WHERE project = ? AND state = ?", (str(project), state))
    return [root for (root,) in rows]


def saved_after(db: Db, project: Path, ts: str) -> list[Record]:
    rows = db.execute("SELECT * FROM lines WHERE project = ? AND saved_at > ? ORDER BY saved_at", (str(project), ts))
    return [Record(*row) for row in rows]
