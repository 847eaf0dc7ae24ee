"""The daemon's chores between turns."""

import math
import time
from pathlib import Path

from jevwatch import clock
from jevwatch.assist import wiring
from jevwatch.capture.intake import note_worktrees
from jevwatch.config import user
from jevwatch.errors import JevwatchError
from jevwatch.memory.project import Checkout
from jevwatch.notebook import Notebook, custody
from jevwatch.store import cache, events, purge, queue
from jevwatch.store.db import Db

SETTLE_EVERY, EXPIRE_EVERY, EXPIRE_AGAIN = 10, 3600, 300


class Upkeep:
    def __init__(self, db: Db) -> None:
        self._db = db
        self._settled_at = self._expired_at = -math.inf
        self._seen: dict[Path, list[object]] = {}

    def do_what_is_due(self) -> None:
        now = time.monotonic()
        if now - self._settled_at >= SETTLE_EVERY:
            self._settled_at = now
            note_worktrees(self._db)
            for project, opt_in in user.load().projects.items():
                self._settle(Notebook(self._db, Checkout(project, project, opt_in)))
        if now - self._expired_at >= EXPIRE_EVERY:
            before = clock.stamp(max(0, time.time() - 86400 * user.load().settings["keep_days"]))
            for expire in (queue.erase_text, events.expire, cache.expire, purge.expire_set_aside):
                expire(self._db, before)
            self._expired_at = now if purge.empty_the_log(self._db) else now - EXPIRE_EVERY + EXPIRE_AGAIN

    def _settle(self, notebook: Notebook) -> None:
        try:
            if (now := custody.fingerprint(notebook)) != self._seen.get(notebook.project):
                self._seen[notebook.project] = now
                custody.settle(notebook)
                wiring.reach_worktrees(notebook.project)
        except (JevwatchError, OSError):
            return  # The worker reports a project that cannot be read, once it has a turn for it.
