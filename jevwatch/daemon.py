"""Wire it together: this thread tails the logs, a second decides turns, and others answer hooks."""

import signal
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, partial

import structlog

from jevwatch import health
from jevwatch.assist import server
from jevwatch.assist.wiring import launchers
from jevwatch.capture import intake
from jevwatch.capture.upkeep import Upkeep
from jevwatch.capture.worker import Worker
from jevwatch.config import user
from jevwatch.engine.choose import engine_for
from jevwatch.engine.model import files
from jevwatch.engine.remote import child
from jevwatch.errors import EngineDownError, JevwatchError
from jevwatch.ingest.tailer import Tailer
from jevwatch.process import allocator
from jevwatch.scrub import scrub
from jevwatch.store import queue
from jevwatch.store.cache import StoredCache
from jevwatch.store.db import Db, connect, identity, is_damage, mend
from jevwatch.store.labels import StoredCorrection
from jevwatch.store.spend import StoredMeter

TICK_SECONDS = 2.0
"""How soon work is seen that another process queued or released."""

logger = structlog.get_logger()


class DatabaseReplacedError(Exception):
    """The daemon must start over."""


def new_worker(db: Db) -> Worker:
    return Worker(db, partial(engine_for, cache=StoredCache(), meter=StoredMeter(), correction=StoredCorrection()))


def catch_up(db: Db, is_stopping: Callable[[], bool]) -> int:
    """Queue every turn that the logs hold now. Counts the logs for which that failed."""
    intake.note_worktrees(db)
    tailer = Tailer(ledger := intake.Ledger(db), intake.earliest_opt_in())
    while tailer.poll() and not is_stopping():
        ledger.check()
    ledger.check()
    return len(ledger.unstored)


@contextmanager
def stop_signals(*also: Callable[[], None]) -> Iterator[threading.Event]:
    """An event that SIGTERM and Ctrl-C set, so that work ends between turns."""
    stopping = threading.Event()

    def stop() -> None:
        for wake in (stopping.set, *also):
            wake()

    # Setting an event takes a lock that the interrupted code may hold, so a thread does it.
    before = {
        number: signal.signal(number, lambda *_: threading.Thread(target=stop).start())
        for number in (signal.SIGTERM, signal.SIGINT)
    }
    try:
        yield stopping
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _keep_going(step: Callable[[], None], stopping: threading.Event) -> None:
    """A full disk or a broken config stops work only for as long as it lasts."""
    last = None
    while not stopping.is_set():
        reason = _attempt(step)
        if reason != last:
            health.note_stop(step.__name__, last := reason)
            if reason:
                logger.error("work has stopped", reason=reason)
        if reason:
            stopping.wait(TICK_SECONDS)


def _attempt(step: Callable[[], None]) -> str:
    """Why it failed, or empty."""
    try:
        step()
    except (JevwatchError, OSError) as error:
        return scrub(str(error))
    except sqlite3.Error as error:
        if is_damage(error):
            with suppress(JevwatchError, OSError, sqlite3.Error):  # Tried again at the next failure.
                mend()
        return f"The state database failed: {error}."
    return ""


def serve() -> None:
    """Run until stopped. The caller holds the daemon's lock."""
    queued, caught_up = threading.Event(), threading.Event()
    allocator.keep_small()
    launchers.write()  # An upgrade may have moved us.
    with closing(connect()) as db:
        ledger, opened = intake.Ledger(db, queued.set), identity()
        tailer = Tailer(ledger, intake.earliest_opt_in())

        def tail() -> None:
            if not deciding.is_alive() and not stopping.is_set():
                raise SystemExit("The deciding thread has crashed.")  # A failing status makes the service restart.
            if identity() != opened:
                logger.warning("starting over", reason="the database was deleted or rebuilt")
                raise DatabaseReplacedError
            tailer.since = intake.earliest_opt_in()
            has_more = tailer.poll()
            ledger.check()
            if not has_more:
                caught_up.set()
                tailer.wait(TICK_SECONDS)

        with stop_signals(tailer.wake, queued.set, caught_up.set) as stopping, server.listening():
            deciding = threading.Thread(target=_decide, args=(queued, caught_up, stopping), name="decide", daemon=True)
            deciding.start()
            tailer.start()
            logger.info("watching", projects=len(user.load().projects))
            try:
                _keep_going(tail, stopping)
            finally:
                for wake in (stopping.set, queued.set, caught_up.set):
                    wake()
                tailer.stop()
                deciding.join(5)  # A turn that takes longer stays pending, and is decided at the next start.
                child.abandon()
                deciding.join(1)
    logger.info("stopped")


def _decide(queued: threading.Event, caught_up: threading.Event, stopping: threading.Event) -> None:
    db = connect()
    upkeep = Upkeep(db)
    worker = cache(partial(new_worker, db))  # Making it writes, which may have to wait for the database.

    def decide() -> None:
        _get_model(db, stopping)
        caught_up.wait()  # Turns sent while we were down come from many logs, and are decided in the order sent.
        queued.clear()
        if not stopping.is_set() and not worker().step(queued.is_set):
            upkeep.do_what_is_due()
            queued.wait(TICK_SECONDS)

    _keep_going(decide, stopping)


def _get_model(db: Db, stopping: threading.Event) -> None:
    if files.is_ready() or queue.is_held(db):
        return
    try:
        files.ensure(user.load().settings["model_dir"], stopping.is_set)
        queue.retry(db)
    except EngineDownError as error:
        if not stopping.is_set():
            logger.warning("turns wait for the model", reason=str(error))
            queue.hold_everything(db, str(error), 0)
