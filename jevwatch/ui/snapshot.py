"""Everything that the dashboard shows, read at one moment."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from jevwatch import clock, health
from jevwatch.config import user
from jevwatch.correct import review, turns
from jevwatch.correct.review import Draft
from jevwatch.correct.turns import Summary
from jevwatch.errors import NotNowError
from jevwatch.memory.line import Memory
from jevwatch.memory.project import locate
from jevwatch.notebook import Notebook
from jevwatch.notebook.personal import Personal
from jevwatch.process import presence
from jevwatch.store import decisions, events, lines, queue, spend, stats
from jevwatch.store.db import Db
from jevwatch.store.events import Event

DAYS = 14
MOST_TURNS = 30
_MOST_TIMED = 60


class Snapshot(NamedTuple):
    project: Path
    settings: Mapping[str, Any]
    is_running: bool
    is_paused: bool
    troubles: list[str]
    memories: list[Memory]
    personal: list[Memory]
    recall: Event | None
    guard: Event | None
    turns: list[Summary]
    """The last sent first."""
    inbox: list[Draft]
    stats: stats.Stats
    """Of the last DAYS days."""
    turns_by_day: list[int]
    decide_ms: list[float]
    queue: dict[str, int]
    """Of all projects, like `spend`."""
    spend: spend.Spend


class Reader:
    """Its connection must do no writing: SQLite reports only the changes of others."""

    def __init__(self, db: Db, folder: Path) -> None:
        self._db, self._folder = db, folder
        self._last: tuple[object, Snapshot] | None = None

    def read(self) -> Snapshot:
        """The same object as last time if nothing has changed, so that an idle dashboard costs next to nothing."""
        config = user.load()
        notebook = Notebook(self._db, locate(self._folder, config.projects))
        document, today, stoppages = None, datetime.now().astimezone().date(), health.stoppages(notebook)
        with suppress(NotNowError, OSError):  # It is among the stoppages.
            document = notebook.document()
        documents = document, Personal(self._db).document()
        marks = decisions.change_count(self._db), documents, config, presence.is_running(), stoppages, today
        if not self._last or self._last[0] != marks:
            self._last = marks, _take(notebook, notebook.memories() if document else [], stoppages, today)
        return self._last[1]


def _take(notebook: Notebook, memories: list[Memory], stoppages: list[str], today: date) -> Snapshot:
    db, project, opt_in = notebook.db, notebook.project, notebook.checkout.opt_in
    days = [today - timedelta(back) for back in reversed(range(DAYS))]
    counted = stats.gather(db, project, clock.stamp(datetime.combine(days[0], time()).timestamp()))
    troubles = [reason for reason in stoppages if reason != health.PAUSED]
    if not opt_in:
        troubles.append("This project is not enabled. Run `jevwatch enable`.")
    if vanished := lines.in_state(db, project, "vanished"):
        troubles.append(f"{len(vanished)} line(s) left the file before being committed. See `jevwatch restore`.")
    return Snapshot(
        project=project,
        settings=user.load().settings,
        is_running=presence.is_running(),
        is_paused=bool(opt_in and opt_in.is_paused()),
        troubles=troubles,
        memories=memories,
        personal=Personal(db).memories(),
        recall=next(iter(events.latest(db, project, "recall", 1)), None),
        guard=next(iter(events.latest(db, project, "guard", 1)), None),
        turns=turns.latest(notebook, MOST_TURNS),
        inbox=review.waiting(notebook),
        stats=counted,
        turns_by_day=[counted.days.get(day.isoformat(), 0) for day in days],
        decide_ms=[turn.ms for turn in reversed(decisions.latest(db, project, _MOST_TIMED)) if turn.ms],
        queue=queue.counts(db),
        spend=spend.today(db),
    )
