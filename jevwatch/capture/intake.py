"""The one way into the queue: only turns of enabled projects pass, and only scrubbed."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import structlog

from jevwatch import clock
from jevwatch.config import user
from jevwatch.engine.protocol import Texts
from jevwatch.memory import git
from jevwatch.memory.project import Checkout, locate
from jevwatch.scrub import scrub
from jevwatch.store import logs, queue
from jevwatch.store.db import Db, transaction
from jevwatch.text import well_formed
from jevwatch_adapters import Turn

LONGEST_TEXT = 100_000
PREVIOUS_KEPT = 2_000

logger = structlog.get_logger()


def _bounded(text: str) -> str:
    """Past the limit it is pasted output, and what a person wrote is at its ends."""
    if len(text) <= LONGEST_TEXT:
        return scrub(well_formed(text))
    # Cutting after scrubbing a margin keeps a secret from being split into halves that no pattern knows.
    half, margin = LONGEST_TEXT // 2, 20_000
    head, tail = scrub(well_formed(text[: half + margin])), scrub(well_formed(text[-half - margin :]))
    return f"{head[:half]}\n[…]\n{tail[-half:]}"


def scrubbed(user_text: str, assistant: str = "", previous: str = "", context: str = "") -> Texts:
    return Texts(_bounded(user_text), _bounded(assistant), _bounded(previous)[-PREVIOUS_KEPT:], _bounded(context))


def note_worktrees(db: Db) -> None:
    """Remember worktrees while they exist, so that a turn read after one is removed still finds its project."""
    known = logs.worktrees(db)
    for project in user.load().projects:
        for root in git.linked_worktrees(project):
            if known.get(root) != project:
                logs.note_worktree(db, root, project)


def admit(
    db: Db, turns: Iterable[Turn], log: str = "", replay_since: str | None = None, only: Path | None = None
) -> int:
    """Queue the turns sent since their project was enabled, and older ones back to `replay_since`. Counts new work."""
    projects, worktrees = user.load().projects, logs.worktrees(db)
    places: dict[str, Checkout] = {}
    added = 0
    for turn in turns:
        if not os.path.isabs(turn.cwd) or "\0" in turn.cwd:
            continue
        if turn.cwd not in places:
            places[turn.cwd] = locate(well_formed(turn.cwd), projects, worktrees)
        project, root, opt_in = places[turn.cwd]
        if not opt_in or opt_in.is_paused(turn.ts) or only not in (None, project):
            continue
        if turn.ts < (opt_in.since if replay_since is None else min(opt_in.since, replay_since)):
            continue
        texts = scrubbed(turn.user, turn.assistant, _previous(db, turn, opt_in), turn.context)
        added += queue.add(
            db,
            queue.Queued(
                turn.id,
                str(project),
                str(root),
                log,
                turn.tool,
                turn.session,
                turn.ts,
                replay_since is not None,
                *texts,
            ),
        )
    return added


def _previous(db: Db, turn: Turn, opt_in: user.OptIn) -> str:
    """The reply before a turn, unless it may be the reply to a paused one."""
    resumed = max((change for change in opt_in.pauses if change <= turn.ts), default="")
    return turn.previous if not resumed or queue.has_reply_between(db, turn.session, resumed, turn.ts) else ""


def earliest_opt_in() -> float:
    """No log last written before this can hold a live turn."""
    times = [clock.epoch(opt_in.since) for opt_in in user.load().projects.values()]
    return min(times, default=clock.epoch(clock.stamp())) - 2  # File times can be coarser than ours.


class Ledger:
    """The tailer's durable memory. A turn and the position after it commit together."""

    def __init__(self, db: Db, on_queued: Callable[[], None] = lambda: None) -> None:
        self._db, self._on_queued = db, on_queued
        self._failure: sqlite3.Error | None = None
        self.unstored: set[str] = set()
        """The logs whose last commit failed."""

    def check(self) -> None:
        """Raises if the database failed the last commit. The tailer itself only tries again later."""
        if self._failure:
            raise self._failure.with_traceback(None)

    def positions(self) -> Iterable[tuple[str, bytes]]:
        return logs.positions(self._db)

    def commit(self, log: str, position: bytes, turns: Sequence[Turn]) -> None:
        self._failure = None
        self.unstored.add(log)
        try:
            with transaction(self._db):
                added = turns and admit(self._db, turns, log)
                logs.set_position(self._db, log, position)
        except sqlite3.Error as error:
            self._failure = error
            raise
        self.unstored.discard(log)
        if added:
            self._on_queued()

    def drop(self, log: str) -> None:
        logs.drop(self._db, log)

    def report(self, log: str, problem: str, detail: str) -> None:
        logger.warning(problem, detail=detail)
        if not self._failure:  # It would only fail again, perhaps after a long wait.
            logs.report(self._db, log, problem, well_formed(detail))
