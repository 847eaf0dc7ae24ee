"""Lines that wait for the user's review. Nothing here reaches an agent."""

from pathlib import Path
from typing import NamedTuple

from jevwatch.store.db import Db


class Item(NamedTuple):
    project: str
    root: str
    turn: str
    ts: str
    kind: str
    text: str
    reason: str
    against: str
    """The id of the line that it may replace, or empty."""
    seq: int | None = None


_COLUMNS = ", ".join(Item._fields)


def add(db: Db, item: Item) -> None:
    """Words that are waiting, or were reviewed before, are not asked about again."""
    db.execute(f"INSERT OR IGNORE INTO inbox ({_COLUMNS}) VALUES ({', '.join('?' * len(item))})", item)


def waiting(db: Db, project: Path) -> list[Item]:
    query = f"SELECT {_COLUMNS} FROM inbox WHERE project = ? AND state = 'open' ORDER BY ts, seq"
    return [Item(*row) for row in db.execute(query, (str(project),))]


def count(db: Db, project: Path) -> int:
    return int(
        db.execute("SELECT count(*) FROM inbox WHERE project = ? AND state = 'open'", (str(project),)).fetchone()[0]
    )


def reopen(db: Db, item: Item) -> None:
    """The user asked for it, so it waits again even if its words were reviewed before."""
    db.execute(f"REPLACE INTO inbox ({_COLUMNS}) VALUES ({', '.join('?' * len(item))})", item)


def is_waiting(db: Db, item: Item) -> bool:
    return bool(db.execute("SELECT 1 FROM inbox WHERE seq = ? AND state = 'open'", (item.seq,)).fetchone())


def close(db: Db, item: Item, *, is_accepted: bool) -> None:
    db.execute("UPDATE inbox SET state = ? WHERE seq = ?", ("accepted" if is_accepted else "rejected", item.seq))


def state_of(db: Db, project: Path, text: str) -> str | None:
    """open, accepted or rejected."""
    row = db.execute("SELECT state FROM inbox WHERE project = ? AND text = ?", (str(project), text)).fetchone()
    return str(row[0]) if row else None
