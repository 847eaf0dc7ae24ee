"""What the user said of our decisions, and the correction that `fit` learned from it."""

from pathlib import Path
from typing import NamedTuple

from jevwatch.store.db import Db, connect, path

NONE = "none"
"""The kind of what should not be saved."""


class Label(NamedTuple):
    """It has its own copy of the scrubbed turn, so that it outlasts both `keep_days` and the model's weights."""

    project: str
    turn: str
    """Empty when the words came from no turn that we know."""
    text: str
    """The line as it was proposed, or empty for the turn as a whole."""
    kind: str
    """What it should be saved as, or NONE."""
    command: str
    ts: str
    user: str
    assistant: str
    previous: str
    context: str


def put(db: Db, label: Label) -> None:
    """The user's latest word stands, also over a label on the whole turn that says the opposite."""
    db.execute(
        "DELETE FROM labels WHERE project = ? AND turn = ? AND text = '' AND (kind = ?) != ?",
        (label.project, label.turn, NONE, label.kind == NONE),
    )
    db.execute(f"REPLACE INTO labels VALUES ({', '.join('?' * len(label))})", label)


def withdraw_rejection(db: Db, project: Path, turn: str, text: str) -> None:
    query = "DELETE FROM labels WHERE project = ? AND turn = ? AND text = ? AND kind = ?"
    db.execute(query, (str(project), turn, text, NONE))


def of_turn(db: Db, project: Path, turn: str) -> list[Label]:
    rows = db.execute("SELECT * FROM labels WHERE project = ? AND turn = ? ORDER BY ts", (str(project), turn))
    return [Label(*row) for row in rows]


def latest(db: Db, most: int) -> list[Label]:
    """Of all projects."""
    return [Label(*row) for row in db.execute("SELECT * FROM labels ORDER BY ts DESC LIMIT ?", (most,))]


def set_correction(db: Db, correction: bytes | None) -> None:
    if correction:
        db.execute("REPLACE INTO correction VALUES (1, ?)", (correction,))
    else:
        db.execute("DELETE FROM correction")


def correction(db: Db) -> bytes | None:
    row = db.execute("SELECT value FROM correction").fetchone()
    return bytes(row[0]) if row else None


class StoredCorrection:
    """Read anew on every call, so that a running daemon follows `fit`. It never creates the database."""

    def __init__(self) -> None:
        self._db: Db | None = None

    def __call__(self) -> bytes | None:
        if not self._db and path().exists():
            self._db = connect()
        return correction(self._db) if self._db else None
