"""What happened in a project lately, in one list and in plain words."""

from pathlib import Path
from typing import NamedTuple

from jevwatch.store import decisions, events, history, lines
from jevwatch.store.db import Db
from jevwatch.store.events import Event
from jevwatch.text import one_line, shortened

KINDS = ("turn", events.LINE, "recall", "guard")
_LONGEST = 100


class Entry(NamedTuple):
    ts: str
    what: str
    """One of KINDS."""
    id: str
    """Of a turn or a line, for `why`; or the code of a guarded call."""
    outcome: str
    text: str


def latest(db: Db, project: Path, kinds: list[str], since: str, most: int) -> list[Entry]:
    """Oldest first."""
    entries = [_of_event(db, project, event) for event in reversed(history.events(db, project, kinds, since, most))]
    if "turn" in kinds:
        entries += [
            Entry(turn.ts, "turn", decisions.short_id(db, turn.id), turn.outcome, turn.error or turn.user)
            for turn in reversed(history.turns(db, project, since, most))
        ]
    entries = sorted(entries, key=lambda entry: entry.ts)[-most:]
    return [entry._replace(text=shortened(one_line(entry.text), _LONGEST)) for entry in entries]


def _of_event(db: Db, project: Path, event: Event) -> Entry:
    detail = event.detail
    if event.what == events.LINE:
        record = lines.get(db, project, event.subject)
        outcome, text = detail["happened"], record.text if record else ""
    elif event.what == "recall":
        outcome, text = f"{len(detail['served'])} served", detail["prompt"]
    else:
        outcome, text = detail["verdict"], detail["call"]
    return Entry(event.ts, event.what, event.subject, outcome, text)
