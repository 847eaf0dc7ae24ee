"""The live lines that one checkout's agent may be given, indexed."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from jevwatch.assist import gate
from jevwatch.engine.index import Index
from jevwatch.engine.protocol import Cache
from jevwatch.errors import NotNowError
from jevwatch.memory.document import Document
from jevwatch.memory.line import Memory
from jevwatch.notebook import Notebook
from jevwatch.notebook.personal import Personal
from jevwatch.scrub import scrub
from jevwatch.store import lines
from jevwatch.store.lines import VOUCHED_FOR, Record
from jevwatch.text import wording

_MOST_HOPS = 50


def safe_id(line_id: str) -> str:
    """An id comes from the file too, so an odd one is not passed on."""
    return "".join(c for c in line_id if c.isascii() and (c.isalnum() or c in "-_"))[:24]


class Line(NamedTuple):
    memory: Memory
    is_vouched_for: bool
    is_personal: bool = False

    @property
    def objection(self) -> str | None:
        return gate.objection(self.memory.text, is_vouched_for=self.is_vouched_for)

    @property
    def id(self) -> str:
        return safe_id(self.memory.id)

    @property
    def text(self) -> str:
        return scrub(self.memory.text)


def neighbours(notebook: Notebook) -> list[Document]:
    """The files of the repository's other worktrees that hold lines not yet committed."""
    documents = []
    for root in lines.roots_with(notebook.db, notebook.project, "uncommitted"):
        if root != str(notebook.checkout.keeper) and Path(root).is_dir():
            try:
                documents.append(Notebook(notebook.db, notebook.checkout._replace(root=Path(root))).document())
            except (NotNowError, OSError):
                continue  # That worktree's trouble is reported there.
    return documents


class Shelf:
    def __init__(
        self, notebook: Notebook, others: Sequence[Document], store: Cache | None, earlier: "Shelf | None"
    ) -> None:
        records = notebook.records()
        memories = {memory.id: memory for memory in notebook.memories()}
        fresh = {record.id for record in records.values() if record.state == "uncommitted"}
        for memory in (memory for document in others for memory in document.memories):
            if (memory.id in fresh and memory.id not in memories) or memory.by in fresh:
                memories[memory.id] = memory

        live = {
            memory.id: Line(memory, _is_vouched_for(memory, records))
            for memory in memories.values()
            if memory.live and memory.text
        }
        live |= _personal(Personal(notebook.db), live.values())
        self.lines = list(live.values())
        """Oldest first, the project's and then the personal ones."""
        self.rules = [row for row, line in enumerate(self.lines) if line.memory.kind == "constraint"]
        """Rows of `lines`, and of the index."""
        # A prompt that names a superseded choice should get its replacement, so the old words lead to the new line.
        heirs = [
            (memory.text, live[heir])
            for memory in memories.values()
            if memory.by and (heir := _heir(memory, memories)) in live
        ]
        self.rows = self.lines + [line for _, line in heirs]
        """The line behind each row of the index."""
        texts = [line.memory.text for line in self.lines] + [text for text, _ in heirs]
        self.index: Index = Index(
            [text[: gate.LONGEST_SERVED] for text in texts], store, earlier.index if earlier else None
        )


def _is_vouched_for(memory: Memory, records: Mapping[str, Record]) -> bool:
    record = records.get(memory.id)
    return record is not None and record.origin in VOUCHED_FOR and record.text == memory.text


def _personal(own: Personal, shared: Iterable[Line]) -> dict[str, Line]:
    """All but those that the project's file has too, marked the same."""

    def gist(memory: Memory) -> object:
        return wording(memory.text), memory.kind, memory.always

    if not (memories := own.memories()):
        return {}
    said, records = {gist(line.memory) for line in shared}, own.records()
    return {
        memory.id: Line(memory, _is_vouched_for(memory, records), is_personal=True)
        for memory in memories
        if memory.live and memory.text and gist(memory) not in said
    }


def _heir(memory: Memory, memories: Mapping[str, Memory]) -> str:
    for _ in range(_MOST_HOPS):
        if memory.by not in memories:
            break
        memory = memories[memory.by]
    return memory.id
