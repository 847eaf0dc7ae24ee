"""Open the state database."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jevwatch import atomic, home
from jevwatch.errors import JevwatchError
from jevwatch.store.migrations import MIGRATIONS

Db = sqlite3.Connection


def path() -> Path:
    return home.state_dir() / "state.db"


def connect() -> Db:
    """A connection for one thread at a time."""
    home.private(home.state_dir())
    if not path().exists():
        os.close(os.open(path(), os.O_CREAT, 0o600))  # SQLite gives its side files the same mode.
    db = _opened(str(path()))
    if _version(db) != len(MIGRATIONS):
        with atomic.locked(path()):
            db.execute("PRAGMA journal_mode = WAL")
            _migrate(db)
    return db


def scratch_copy() -> Db:
    """A throwaway copy of the state, for a dry run."""
    copy = _opened("")
    if path().exists():
        source = _opened(str(path()))
        source.backup(copy)
        source.close()
    _migrate(copy)
    return copy


def damage(db: Db) -> str:
    """SQLite's first complaint about the file, or empty."""
    return str(db.execute("PRAGMA quick_check(1)").fetchone()[0]).removeprefix("ok")


def _opened(name: str) -> Db:
    db = sqlite3.connect(name, timeout=10, isolation_level=None, check_same_thread=False)
    # A power cut may undo the last commits, positions included: those turns are then read again.
    db.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
    return db


def _version(db: Db) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _migrate(db: Db) -> None:
    done = _version(db)
    if done > len(MIGRATIONS):
        raise JevwatchError(f"{path()} was written by a newer jevwatch. Upgrade jevwatch to open it.")
    for number, script in enumerate(MIGRATIONS[done:], done + 1):
        db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT")


@contextmanager
def transaction(db: Db) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield
