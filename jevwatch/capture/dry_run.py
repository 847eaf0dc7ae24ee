"""The real pipeline, on copies of the state and of the memory files."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from jevwatch.capture.worker import Worker
from jevwatch.engine.choose import engine_for
from jevwatch.engine.protocol import Engine
from jevwatch.engine.remote import plan
from jevwatch.memory.document import Document
from jevwatch.memory.line import Memory
from jevwatch.memory.project import Checkout
from jevwatch.notebook import Notebook
from jevwatch.store.cache import StoredCache
from jevwatch.store.db import Db, scratch_copy
from jevwatch.store.labels import StoredCorrection
from jevwatch.store.spend import StoredMeter

Drafts = dict[Path, tuple[Document, Document]]
"""For each memory file, what it holds and what it would hold."""


class _DraftNotebook(Notebook):
    def __init__(self, drafts: Drafts, db: Db, checkout: Checkout) -> None:
        super().__init__(db, checkout)
        if checkout.memory_file not in drafts:
            drafts[checkout.memory_file] = (real := super().document()), Document(real.to_bytes())
        self._draft = drafts[checkout.memory_file][1]

    def document(self) -> Document:
        return self._draft

    def _edit(self, change: Callable[[Document], None]) -> None:
        change(self._draft)


def _engine_for(settings: Mapping[str, Any]) -> Engine:
    """Answers that were paid for are kept, so that the real run does not buy them again."""
    return engine_for(settings, StoredCache() if plan.services(settings) else None, StoredMeter(), StoredCorrection())


class DryRun:
    def __init__(self) -> None:
        self._drafts: Drafts = {}
        self.db = scratch_copy()
        self.worker = Worker(self.db, _engine_for, partial(_DraftNotebook, self._drafts), lambda *_: None)

    def changes(self) -> dict[Path, list[Memory]]:
        """The lines that would be added to each file or marked in it."""
        found = {
            path: [m for m in draft.memories if real.get(m.id) != m] for path, (real, draft) in self._drafts.items()
        }
        return {path: memories for path, memories in found.items() if memories}
