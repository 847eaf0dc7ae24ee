"""A project's latest turns and events, for `log`."""

import json
from pathlib import Path
from typing import NamedTuple

from jevwatch.store.db import Db
from jevwatch.store.events import Event


class PastTurn(NamedTuple):
    ts: str
    id: str
    tool: str
    outcome: str
    """save, review or skip; or else pending or failed."""
    user: str
    error: str


def turns(db: Db, project: Path, since: str, most: int) -> list[PastTurn]:
    rows = db.execute(
        "SELECT ts, id, tool, iif(state = 'decided', action, state), substr(user, 1, 1000), error FROM turns "
        "WHERE project = ? AND ts >= ? ORDER BY ts DESC LIMIT ?",
        (str(project), since, most),
    )
    return [PastTurn(*row) for row in rows]


def events(db: Db, project: Path, kinds: list[str], since: str, most: int) -> list[Event]:
    rows = db.execute(
        "SELECT seq, ts, what, subject, detail FROM events WHERE project = ? AND ts >= ? "
        "AND what IN (SELECT value FROM json_each(?)) ORDER BY seq DESC LIMIT ?",
        (str(project), since, json.dumps(kinds), most),
    )
    return [Event(seq, ts, what, subject, json.loads(detail)) for seq, ts, what, subject, detail in rows]
