"""Results that are slow to get again. Any of it may be deleted."""

import sqlite3
import threading
from contextlib import suppress
from functools import cached_property

from jevwatch import clock
from jevwatch.store.db import Db, connect


class StoredCache:
    """Safe to share between threads. A database that is busy or full only means a miss."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    @cached_property
    def _db(self) -> Db:
        db = connect()
        db.execute("PRAGMA busy_timeout = 50")
        return db

    def get(self, key: str) -> bytes | None:
        with self._lock, suppress(sqlite3.Error):
            row = self._db.execute("SELECT value FROM cache WHERE key = ?", (key,)).fetchone()
            return bytes(row[0]) if row else None
        return None

    def put(self, key: str, value: bytes) -> None:
        with self._lock, suppress(sqlite3.Error):
            self._db.execute("REPLACE INTO cache VALUES (?, ?, ?)", (key, value, clock.stamp()))


def expire(db: Db, before: str) -> None:
    db.execute("DELETE FROM cache WHERE ts < ?", (before,))
