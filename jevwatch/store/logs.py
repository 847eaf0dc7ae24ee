"""Positions in logs, the worktrees seen in them, and what could not be read."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from jevwatch import clock
from jevwatch.store.db import Db


class Problem(NamedTuple):
    subject: str
    problem: str
    detail: str
    times: int
    ts: str


def positions(db: Db) -> Iterable[tuple[str, bytes]]:
    return db.execute("SELECT log, position FROM logs")


def set_position(db: Db, log: str, position: bytes) -> None:
    db.execute("REPLACE INTO logs VALUES (?, ?)", (log, position))


def drop(db: Db, log: str) -> None:
    db.execute("DELETE FROM logs WHERE log = ?", (log,))
    db.execute("DELETE FROM problems WHERE subject = ?", (log,))


def report(db: Db, subject: str, problem: str, detail: str) -> None:
    db.execute(
        "INSERT INTO problems VALUES (?, ?, ?, 1, ?) "
        "ON CONFLICT DO UPDATE SET count = count + 1, detail = excluded.detail, ts = excluded.ts",
        (subject, problem, detail, clock.stamp()),
    )


def problems(db: Db) -> list[Problem]:
    """Newest first."""
    return [Problem(*row) for row in db.execute("SELECT * FROM problems ORDER BY ts DESC")]


def worktrees(db: Db) -> dict[Path, Path]:
    return {Path(root): Path(project) for root, project in db.execute("SELECT * FROM worktrees")}


def note_worktree(db: Db, root: Path, project: Path) -> None:
    db.execute("REPLACE INTO worktrees VALUES (?, ?)", (str(root), str(project)))
