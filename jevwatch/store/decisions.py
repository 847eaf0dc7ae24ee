"""Look up turns with what was decided about them."""

from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from jevwatch.store.db import Db

_SHORTEST = 8


class Decision(NamedTuple):
    """The texts and the verdict are empty once it has been decided for longer than `keep_days`."""

    id: str
    root: str
    tool: str
    ts: str
    state: str
    action: str | None
    error: str
    ms: float | None
    verdict: bytes | None
    user: str
    assistant: str
    previous: str
    context: str


_COLUMNS = ", ".join(Decision._fields)


def get(db: Db, turn_id: str) -> Decision | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM turns WHERE id = ?", (turn_id,)).fetchone()
    return Decision(*row) if row else None


def starting_with(db: Db, project: Path, prefix: str, most: int) -> list[str]:
    """Ids, which are `TOOL:REST`. The prefix may leave out the tool."""
    rows = db.execute(
        "SELECT id FROM turns WHERE project = :project "
        "AND 1 IN (instr(id, :prefix), instr(substr(id, instr(id, ':') + 1), :prefix)) ORDER BY id LIMIT :most",
        {"project": str(project), "prefix": prefix, "most": most},
    )
    return [turn_id for (turn_id,) in rows]


def _shared_length(one: str, other: str) -> int:
    return len(list(takewhile(bool, map(str.__eq__, one, other))))


def short_id(db: Db, turn_id: str) -> str:
    """Enough of the id to tell it from its neighbours. Codex's ids begin with the time, so they need more."""
    neighbours = db.execute(
        "SELECT (SELECT max(id) FROM turns WHERE id < :id), (SELECT min(id) FROM turns WHERE id > :id)", {"id": turn_id}
    ).fetchone()
    start, shared = turn_id.find(":") + 1, max(_shared_length(turn_id, other or "") for other in neighbours)
    return turn_id[start : max(start + _SHORTEST, shared + 1)]


def latest(db: Db, project: Path | None, most: int) -> list[Decision]:
    """Of one project, or of all; the last sent first."""
    scope = "WHERE project = :project" if project else ""
    rows = db.execute(
        f"SELECT {_COLUMNS} FROM turns WHERE seq IN (SELECT seq FROM turns {scope} "
        "ORDER BY ts DESC, seq DESC LIMIT :most) ORDER BY ts DESC, seq DESC",
        {"project": str(project), "most": most},
    )
    return [Decision(*row) for row in rows]


def change_count(db: Db) -> int:
    """Differs from its last value once another connection has written."""
    return int(db.execute("PRAGMA data_version").fetchone()[0])
