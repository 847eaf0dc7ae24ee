"""Open the state database. One that is damaged or missing is made anew."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from jevwatch import atomic, clock, home
from jevwatch.errors import JevwatchError
from jevwatch.store import journal, salvage
from jevwatch.store.migrations import MIGRATIONS

Db = sqlite3.Connection


def path() -> Path:
    return home.state_dir() / "state.db"


def set_aside_path() -> Path:
    return home.state_dir() / "state.db-damaged"


def connect() -> Db:
    """A connection for one thread at a time."""
    home.private(home.state_dir())
    try:
        if identity():
            return _up_to_date()
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
    mend()
    return _up_to_date()


def _up_to_date() -> Db:
    db = _opened(str(path()))
    if _version(db) != len(MIGRATIONS):
        with atomic.locked(path()):
            db.execute("PRAGMA journal_mode = WAL")
            _migrate(db)
    return db


def identity() -> int | None:
    """Changes when the file is replaced, which open connections do not notice. None if it is missing or empty."""
    with suppress(FileNotFoundError):
        found = path().stat()
        return found.st_ino if found.st_size else None
    return None


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def mend() -> bool:
    """Check the whole file, and replace it unless it is sound. Whether it was replaced."""
    with atomic.locked(path()):
        if not identity():
            _rebuild("missing" if journal.folder().exists() else "")
        elif complaint := _damage():
            _rebuild(f"damaged ({complaint})")
        else:
            return False
    return True


def _damage() -> str:
    """SQLite's first complaint about the file, or empty."""
    try:
        with closing(_opened(str(path()))) as db:
            return str(db.execute("PRAGMA integrity_check(1)").fetchone()[0]).removeprefix("ok").rpartition("\n")[2]
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return str(error)


def _rebuild(reason: str) -> None:
    """Built under another name, so that after a crash at any step the next connection starts over."""
    draft = Path(f"{path()}-new")
    _remove(draft, "", "-journal", "-wal", "-shm")
    os.close(os.open(draft, os.O_CREAT, 0o600))  # SQLite gives its side files the same mode.
    with closing(_opened(str(draft))) as new:
        _migrate(new)
        with transaction(new):
            if identity():
                with suppress(sqlite3.DatabaseError), closing(_opened(str(path()))) as old:
                    salvage.copy(old, new)
            if reason:
                new.execute("REPLACE INTO rebuilds VALUES (?, ?)", (clock.stamp(), reason))
        new.execute("PRAGMA journal_mode = WAL")
    if identity():
        path().replace(set_aside_path())
    _remove(path(), "-wal", "-shm")
    draft.replace(path())


def _remove(file: Path, *suffixes: str) -> None:
    for suffix in suffixes:
        Path(f"{file}{suffix}").unlink(missing_ok=True)


def last_rebuild(db: Db) -> tuple[str, str] | None:
    """When, and what was wrong."""
    row: tuple[str, str] | None = db.execute("SELECT ts, reason FROM rebuilds ORDER BY ts DESC").fetchone()
    return row


def scratch_copy() -> Db:
    """A throwaway copy of the state, for a dry run."""
    copy = _opened("")
    if path().exists():
        with closing(connect()) as source:
            source.backup(copy)
    _migrate(copy)
    return copy


def _opened(name: str) -> Db:
    db = sqlite3.connect(name, timeout=10, isolation_level=None, check_same_thread=False)
    try:
        # A power cut may undo the last commits, positions included: those turns are then read again.
        db.executescript("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON")
    except UnicodeDecodeError:  # SQLite's complaint quotes the damaged schema, and Python cannot decode it.
        error = sqlite3.DatabaseError("malformed database schema")
        error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise error from None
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
