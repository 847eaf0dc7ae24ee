"""Decide queued turns in order and write what they save."""

import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import structlog

from jevwatch import atomic
from jevwatch.assist import echo
from jevwatch.capture.existing import Deferred, known_at
from jevwatch.config import repository, user
from jevwatch.engine import policy
from jevwatch.engine.policy import Verdict
from jevwatch.engine.protocol import Engine, Known, Texts
from jevwatch.errors import EngineDownError, NotNowError
from jevwatch.memory.line import Memory, make_id
from jevwatch.memory.project import Checkout
from jevwatch.notebook import Notebook
from jevwatch.scrub import scrub
from jevwatch.store import inbox, journal, queue
from jevwatch.store.db import Db, is_damage, transaction
from jevwatch.store.queue import Queued

RECHECK_SECONDS = 2

logger = structlog.get_logger()


def _texts(turn: Queued) -> Texts:
    return Texts(turn.user, turn.assistant, turn.previous, turn.context)


class Worker:
    def __init__(
        self,
        db: Db,
        engine_for: Callable[[Mapping[str, Any]], Engine],
        notebook_for: Callable[[Db, Checkout], Notebook] = Notebook,
        on_decided: Callable[[Path, str], None] = journal.add,
    ) -> None:
        self._db, self._engine_for, self._notebook_for = db, engine_for, notebook_for
        self._on_decided = on_decided
        self._engine: tuple[Mapping[str, Any], Engine] | None = None
        queue.release_worktrees(db)

    def step(self, is_interrupted: Callable[[], bool] = lambda: False) -> bool:
        """Work on the next few turns of one worktree. False when no turn is due."""
        config = user.load()
        if not self._engine or self._engine[0] != config.settings:
            self._engine = config.settings, self._engine_for(config.settings)
        engine = self._engine[1]
        due = queue.due(self._db, config.projects, engine.batch)
        if not due:
            return False
        project, root = Path(due[0].project), due[0].root
        # Live turns get a batch of their own, so that they do not share the cores with a replay's.
        turns = list(takewhile(lambda turn: (turn.root, turn.replayed) == (root, due[0].replayed), due))
        known = journal.among(project, (turn.id for turn in turns))
        if not (turns := [turn for turn in turns if turn.id not in known or not queue.pass_over(self._db, turn)]):
            return True
        try:
            notebook = self._notebook_for(self._db, Checkout(project, Path(root), config.projects[project]))
            # A change of config ends the batch, so that nothing more goes to an engine that was just switched off.
            self._work(turns, notebook, engine, config.settings, lambda: is_interrupted() or user.load() != config)
        except EngineDownError as error:
            logger.warning("the queue waits", reason=scrub(str(error)))
            queue.hold_everything(self._db, scrub(str(error)), error.retry_after)
        except (NotNowError, OSError) as error:
            if queue.hold_worktree(self._db, root, str(error), RECHECK_SECONDS):
                logger.warning("turns wait", folder=root, reason=str(error))
        return True

    def _work(
        self,
        turns: list[Queued],
        notebook: Notebook,
        engine: Engine,
        settings: Mapping[str, Any],
        is_interrupted: Callable[[], bool],
    ) -> None:
        notebook.check_writable()
        settings = repository.tightened(settings, notebook.checkout.keeper)
        for turn in turns:
            try:
                if turn is turns[0] and not turn.attempts:  # A turn that failed before goes alone.
                    engine.look_ahead([_texts(t) for t in turns if not t.verdict], _existing(notebook, turn))
                verdict = self._verdict(turn, notebook, engine, settings)
                with atomic.locked(notebook.project):  # A purge either takes what this stores, or has taken the turn.
                    if not queue.has(self._db, turn):
                        return
                    self._carry_out(turn, verdict, notebook)
            except (NotNowError, OSError, sqlite3.OperationalError):
                raise
            except Exception as error:
                if is_damage(error):
                    raise
                reason = scrub(f"{type(error).__name__}: {error}")[:500]
                logger.error("a turn failed", turn=turn.id, attempt=turn.attempts + 1, error=reason)
                queue.fail(self._db, turn, reason)
            if is_interrupted():
                return

    def _verdict(self, turn: Queued, notebook: Notebook, engine: Engine, settings: Mapping[str, Any]) -> Verdict:
        if turn.verdict:
            return Verdict.from_bytes(turn.verdict)
        began, existing = time.perf_counter(), _existing(notebook, turn)
        verdict = policy.decide(engine.judge(_texts(turn), existing), existing, settings)
        verdict = echo.screened(verdict, self._db)
        queue.record_verdict(self._db, turn, verdict.to_bytes(), 1000 * (time.perf_counter() - began))
        return verdict

    def _carry_out(self, turn: Queued, verdict: Verdict, notebook: Notebook) -> None:
        for ruling in verdict.having("save"):
            fact = ruling.fact
            line = Memory(
                make_id(turn.id + fact.text), fact.kind, fact.text, turn.ts, f"{fact.p:.2f}", always=ruling.is_always_on
            )
            line = notebook.add(line, fact.source, replaces=ruling.replaces, turn=turn.id, topic=fact.topic)
            if not turn.replayed:
                logger.info("saved", id=line.id, kind=line.kind, folder=turn.root, supersedes=ruling.replaces)
        with transaction(self._db):
            for ruling in verdict.having("review"):
                where = turn.project, turn.root, turn.id, turn.ts
                inbox.add(
                    self._db,
                    inbox.Item(*where, ruling.fact.kind, ruling.fact.text, ruling.reason, ruling.replaces or ""),
                )
            is_done = queue.acknowledge(self._db, turn, verdict.action)
        if is_done:
            self._on_decided(notebook.project, turn.id)


def _existing(notebook: Notebook, turn: Queued) -> Sequence[Known]:
    opt_in = notebook.checkout.opt_in
    predates_opt_in = bool(opt_in and turn.ts < opt_in.since)
    return Deferred(partial(known_at, turn.ts, predates_opt_in, notebook.memories(), notebook.records(), turn.id))
