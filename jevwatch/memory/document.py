"""The whole of JEVMEM.md in memory. An edit changes the lines concerned and keeps every other byte."""

import codecs
import re
from dataclasses import dataclass

from jevwatch.memory.line import Memory, make_id, parse, render
from jevwatch.text import wording

HEADER = """\
# JEVMEM.md

What this project has decided and learned, one line each, kept by jevwatch.
People may edit it. Coding agents should leave it to jevwatch.
"""
_CONFLICT = re.compile(r"(<{7}|>{7})(\s|$)")


@dataclass(slots=True, eq=False)
class _Row:
    raw: str
    """With its line ending."""
    memory: Memory | None = None


class Document:
    def __init__(self, data: bytes, earlier: "Document | None" = None) -> None:
        """Lines that an `earlier` state of the file had too are not parsed again."""
        self._bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        raws = data[len(self._bom) :].splitlines(keepends=True)
        self._rows = [_Row(raw.decode(errors="surrogateescape")) for raw in raws]
        self._newline = (self._rows and _ending(self._rows[0].raw)) or "\n"
        self._by_id: dict[str, _Row] = {}
        self._repeats: list[_Row] = []
        self._renamed: list[_Row] = []
        self.conflict_at = 0
        """The number of the first line that is a merge conflict marker."""
        self._parsed: dict[str, Memory | None] = {}
        is_fenced, known = False, earlier._parsed if earlier else {}
        for number, (row, raw) in enumerate(zip(self._rows, raws, strict=True), 1):
            memory = self._parsed[row.raw] = known.get(row.raw) or parse(raw.decode(errors="replace"))
            if memory and (memory.ts or not is_fenced):  # A fenced line without metadata is an example.
                self._index(row, memory)
            elif row.raw.lstrip().startswith("```") and row.raw.count("```") == 1:
                is_fenced = not is_fenced
            elif not self.conflict_at and _CONFLICT.match(row.raw):
                self.conflict_at = number

    def _index(self, row: _Row, memory: Memory) -> None:
        """Settle repeated ids, which git's union merge leaves when two branches touch one line."""
        row.memory = memory
        first = self._by_id.setdefault(memory.id, row)
        if first is row or not (other := first.memory):
            return
        if wording(other.text) != wording(memory.text):
            # Different words are never dropped: they become a line of their own. A dead line stays dead.
            loser = first if other.live and not memory.live else row
            kept, moved = (memory, other) if loser is first else (other, memory)
            self._by_id[memory.id] = row if loser is first else first
            if moved.live and not kept.live:
                moved = kept._replace(text=moved.text)
            self._renamed.append(loser)
            self._index(loser, moved._replace(id=make_id(moved.id + moved.text)))
            return
        row.memory = None
        self._repeats.append(row)
        winner = max(other, memory, key=lambda m: (m.kind == "retired", not m.live, bool(m.ts), m.always, m.stale))
        if winner is memory:
            first.raw, first.memory = row.raw.rstrip("\r\n") + _ending(first.raw), memory

    @property
    def memories(self) -> list[Memory]:
        """Oldest first, each id once."""
        return [row.memory for row in self._rows if row.memory]

    def get(self, memory_id: str) -> Memory | None:
        row = self._by_id.get(memory_id)
        return row.memory if row else None

    def add(self, memory: Memory) -> None:
        if not self._rows:
            self._rows = [_Row(line) for line in HEADER.splitlines(keepends=True)]
        places = [place for place, row in enumerate(self._rows) if row.memory]
        # Lines typed by hand may stand in a section of notes, so ours stay with ours.
        ours = [place for place in places if self._rows[place].raw.startswith("- [") and "id:" in self._rows[place].raw]
        after = (ours or places or [len(self._rows) - 1])[-1]
        if not _ending(self._rows[after].raw):
            self._rows[after].raw += self._newline
        gap = [_Row(self._newline)] if not places and self._rows[after].raw.strip() else []
        row = self._by_id[memory.id] = _Row(render(memory) + self._newline, memory)
        self._rows[after + 1 : after + 1] = [*gap, row]

    def replace(self, memory: Memory) -> None:
        row = self._by_id[memory.id]
        row.raw, row.memory = render(memory) + _ending(row.raw), memory

    def remove(self, memory_id: str) -> None:
        if row := self._by_id.pop(memory_id, None):
            self._rows.remove(row)
            row.memory = None

    def to_bytes(self) -> bytes:
        """With repeated ids folded."""
        for row in self._renamed:
            if row.memory:
                self.replace(row.memory)
        repeats = set(self._repeats)
        return self._bom + "".join(row.raw for row in self._rows if row not in repeats).encode(errors="surrogateescape")


def _ending(raw: str) -> str:
    return raw[len(raw.rstrip("\r\n")) :]
