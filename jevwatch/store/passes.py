"""Calls that the user has let through the guard, once each."""

import time
from pathlib import Path

from jevwatch.store.db import Db

MINUTES = 60


def grant(db: Db, project: Path, code: str) -> None:
    db.execute("DELETE FROM passes WHERE until < ?", (time.time(),))
    db.execute("REPLACE INTO passes VALUES (?, ?, ?)", (str(project), code, time.time() + 60 * MINUTES))


def use(db: Db, project: Path, code: str) -> bool:
    """Whether there was one. Of two calls at the same moment, only one gets it."""
    query = "DELETE FROM passes WHERE project = ? AND code = ? AND until >= ?"
    return db.execute(query, (str(project), code, time.time())).rowcount > 0
