"""Keep each checkout's shelf, and make it anew the moment its file or records change."""

import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from jevwatch.assist import recall
from jevwatch.assist.shelf import Shelf, neighbours
from jevwatch.config import user
from jevwatch.engine.model import backbone, files
from jevwatch.errors import JevwatchError
from jevwatch.memory.project import Checkout
from jevwatch.notebook import Notebook
from jevwatch.notebook.personal import Personal
from jevwatch.store import lines
from jevwatch.store.cache import StoredCache
from jevwatch.store.db import connect

SHELVES_KEPT = 16


class Library:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._store = StoredCache()
        self._lock = threading.Lock()
        self.missed_start: set[str] = set()
        """Sessions that found the daemon down, and so may lack the always-on lines."""
        self._shelves: dict[Path, tuple[object, Shelf]] = {}

    def shelf(self, notebook: Notebook) -> Shelf:
        others = neighbours(notebook)
        books = notebook, Personal(notebook.db)
        version = others, [(book.document(), lines.revision(book.db, book.project)) for book in books]
        with self._lock:
            known, shelf = self._shelves.pop(notebook.checkout.keeper, (None, None))
            if not shelf or known != version:
                shelf = Shelf(notebook, others, self._store, shelf)
            self._shelves[notebook.checkout.keeper] = version, shelf
            if len(self._shelves) > SHELVES_KEPT:
                del self._shelves[next(iter(self._shelves))]
        return shelf

    def last_shelf(self, notebook: Notebook) -> Shelf | None:
        """As it was when its file could last be read."""
        return self._shelves.get(notebook.checkout.keeper, (None, None))[1]

    def warm(self, is_stopping: Callable[[], bool] = lambda: False) -> None:
        """Embed whatever the hooks have had no time for. Slow, so for a background thread."""
        if files.is_ready():
            backbone.shared()
            for _, shelf in list(self._shelves.values()):
                recall.always_on(shelf)  # The gate remembers its verdicts, and a start needs them all at once.
                while not shelf.index.is_full and not is_stopping():
                    shelf.index.fill(0.1)

    def open_all(self) -> None:
        """So that the first prompt after a start is as quick as any other."""
        with suppress(JevwatchError, sqlite3.Error), closing(connect()) as db:
            for project, opt_in in list(user.load().projects.items())[-SHELVES_KEPT:]:
                with suppress(JevwatchError, OSError):
                    self.shelf(Notebook(db, Checkout(project, project, opt_in)))
