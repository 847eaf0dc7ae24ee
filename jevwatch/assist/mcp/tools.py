"""What each tool does, in plain values. Every line that goes out has passed the gate."""

import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from jevwatch.assist import framing, recall, staleness
from jevwatch.assist.library import Library
from jevwatch.assist.mcp import adding
from jevwatch.assist.recall import Found, Recalled
from jevwatch.assist.shelf import Line, safe_id
from jevwatch.config import user
from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.model import files
from jevwatch.errors import JevwatchError
from jevwatch.memory.line import render
from jevwatch.notebook import Notebook
from jevwatch.scrub import scrub
from jevwatch.store.cache import StoredCache
from jevwatch.text import well_formed

Result = dict[str, Any]
_ONE_CALL = threading.Lock()
_TIME = re.compile(r"[\d:.TZ+-]{10,35}")


def _row(line: Line) -> Result:
    """The metadata comes from the file too, and no gate reads it."""
    memory = line.memory
    marks = {
        "by": safe_id(memory.by),
        "stale": bool(memory.stale),
        "always": memory.always,
        "personal": line.is_personal,
    }
    ts = memory.ts if _TIME.fullmatch(memory.ts) else None
    return {"id": line.id, "kind": memory.kind, "text": line.text, "ts": ts} | {k: v for k, v in marks.items() if v}


def _notes(recalled: Recalled) -> Result:
    withheld = [{"id": line.id, "reason": reason} for line, reason in recalled.withheld]
    return ({"withheld": withheld} if withheld else {}) | {"note": framing.NOTE}


def _stale_row(line: Line, missing: list[str]) -> str:
    if reason := line.objection:
        return f"{line.id} | | withheld: {reason}"
    return f"{line.id} | {scrub(', '.join(missing))} | [{line.memory.kind}] {line.text}"


class Tools:
    def __init__(self, folder: Path) -> None:
        self._folder, self._library, self._engine = folder, Library(), LocalEngine(StoredCache())

    @contextmanager
    def _notebook(self) -> Iterator[Notebook]:
        """One call at a time, so that a line added twice at once is seen to be a duplicate."""
        try:
            notebook = Notebook.around(self._folder)
            with _ONE_CALL, closing(notebook.db):
                if not notebook.checkout.opt_in:
                    raise JevwatchError(f"{notebook.project} is not enabled. The user can run `jevwatch enable` there.")
                files.ensure(user.load().settings["model_dir"])
                yield notebook
        except (OSError, sqlite3.Error) as error:
            raise JevwatchError(f"{error}. See `jevwatch doctor`.") from None

    def search(self, query: str, limit: int) -> Result:
        with self._notebook() as notebook:
            recalled = recall.gated(recall.search(self._library.shelf(notebook), well_formed(query), limit), limit)
        results = [_row(line) | {"relevance": round(p, 3)} for line, p in recalled.served]
        return {"query": well_formed(query), "results": results} | _notes(recalled)

    def listing(self, include_superseded: bool) -> Result:
        with self._notebook() as notebook:
            lines = self._library.shelf(notebook).lines
            old = [Line(m, False) for m in notebook.memories() if include_superseded and m.by and m.kind != "retired"]
            recalled = recall.gated([Found(line, 1) for line in (*lines, *old)], len(lines) + len(old))
        memories = [_row(line) for line, _ in recalled.served]
        return {"count": len(memories), "memories": memories} | _notes(recalled)

    def add(self, text: str, kind: str) -> Result:
        with self._notebook() as notebook:
            ruling, memory = adding.offer(notebook, self._engine, kind, text)
        if memory:
            superseded = {"superseded": safe_id(ruling.replaces)} if ruling.replaces else {}
            return {"added": render(memory), "id": memory.id} | superseded
        if ruling.duplicate_of:
            note = "A line already says this, or did until the user retired it."
            return {"added": None, "duplicate_of": safe_id(ruling.duplicate_of), "note": note}
        if ruling.action == "review":
            return {"added": None, "review": True, "note": f"It waits for the user's review: {ruling.reason}."}
        return {"added": None, "refused": ruling.reason}

    def audit(self, apply: bool) -> str:
        with self._notebook() as notebook:
            lines = {line.memory.id: line for line in self._library.shelf(notebook).lines}
            stale = staleness.audit(notebook, apply)
            rows = [_stale_row(lines.get(memory.id) or Line(memory, False), missing) for memory, missing in stale]
        if not rows:
            return "No line names a file, symbol or dependency that has left the repository."
        outcome = "They are marked [stale?]." if apply else "Nothing was changed; `apply` marks them [stale?]."
        return "\n".join([framing.NOTE, f"{len(rows)} line(s) may be stale. {outcome}", "id | gone | line", *rows])
