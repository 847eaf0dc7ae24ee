"""A checkout's memory: its file, and what we know about each line. Every change to the file goes through here."""

from collections.abc import Callable
from pathlib import Path

from jevwatch import clock
from jevwatch.config import user
from jevwatch.errors import JevwatchError, NotNowError
from jevwatch.memory import file, git
from jevwatch.memory.document import Document
from jevwatch.memory.line import Memory, fit_text, make_id
from jevwatch.memory.project import Checkout, locate
from jevwatch.store import events, lines
from jevwatch.store.db import Db, connect, transaction
from jevwatch.store.lines import Origin, Record
from jevwatch.text import LONGEST_LINE, wording


class Notebook:
    def __init__(self, db: Db, checkout: Checkout) -> None:
        self.db, self.checkout, self.project = db, checkout, checkout.project
        self._records: tuple[int, dict[str, Record]] | None = None

    @classmethod
    def around(cls, folder: Path) -> "Notebook":
        """Of the project around a folder, whether or not it is enabled."""
        return cls(connect(), locate(folder, user.load().projects))

    def document(self) -> Document:
        return file.read(self.checkout.memory_file)

    def records(self) -> dict[str, Record]:
        revision = lines.revision(self.db, self.project)
        if not self._records or self._records[0] != revision:
            self._records = revision, lines.of_project(self.db, self.project)
        return self._records[1]

    def memories(self) -> list[Memory]:
        """The file's lines. One that this user forgot stays forgotten on a branch that has not heard of it."""
        forgotten = {record.id: record for record in lines.in_state(self.db, self.project, "dead") if record.forgotten}
        if not forgotten:
            return self.document().memories
        return [
            memory.retired_at(record.forgotten)
            if (record := forgotten.get(memory.id)) and memory.live and record.text == memory.text
            else memory
            for memory in self.document().memories
        ]

    def find(self, line_id: str) -> Memory:
        wanted = line_id.strip().removeprefix("id:")
        if memory := next((memory for memory in self.memories() if memory.id == wanted), None):
            return memory
        raise JevwatchError(f"No line of {self.checkout.memory_file} has the id {wanted!r}. See `jevwatch list --all`.")

    def check_writable(self) -> None:
        """Raises NotNowError while the file must be left alone."""
        keeper = self.checkout.keeper
        if not keeper.is_dir():
            raise NotNowError(f"The project folder {keeper} is missing.")
        if operation := git.operation_in_progress(keeper):
            raise NotNowError(f"A git {operation} is in progress in {keeper}. Finish or abort it to go on.")
        file.check_whole(self.checkout.memory_file, self.document())

    def _edit(self, change: Callable[[Document], None]) -> None:
        self.check_writable()
        path = self.checkout.memory_file
        path.parent.mkdir(parents=True, exist_ok=True)
        file.edit(path, change)

    def add(
        self, memory: Memory, origin: Origin, *, replaces: str | None = None, turn: str = "", topic: str = ""
    ) -> Memory:
        """Write a scrubbed line, and supersede another in the same write. Doing it twice adds it once."""
        memory = self._identified(memory._replace(text=fit_text(memory.text)))
        earlier = lines.get(self.db, self.project, memory.id)
        record = self._record(memory, origin)._replace(turn=turn, topic=topic, state="writing")
        if not earlier:
            lines.put(self.db, record)  # First, so that the line is never in the file without its provenance.

        def change(document: Document) -> None:
            if not document.get(memory.id):
                document.add(memory)
            if replaces and replaces != memory.id and (old := document.get(replaces)) and old.live:
                document.replace(old.superseded_by(memory.id))

        self._edit(change)
        with transaction(self.db):
            if not earlier or earlier.state in ("writing", "vanished"):
                lines.put(self.db, record._replace(state="uncommitted"))
                self._note(memory.id, "saved", origin=origin, replaces=replaces)
            if replaces and replaces != memory.id:
                lines.set_state(self.db, self.project, replaces, "dead")
                self._note(replaces, "superseded", by=memory.id)
        return memory

    def _identified(self, memory: Memory) -> Memory:
        """Words that stand on another branch keep their id, so that a merge folds them. A taken id is redrawn."""
        words, document, records = wording(memory.text), self.document(), self.records()
        for line in self.memories():
            if line.live and wording(line.text) == words:
                return line
        for record in records.values():
            if record.state != "dead" and wording(record.text) == words and not document.get(record.id):
                return memory._replace(id=record.id, ts=record.ts, text=record.text)
        while (holder := document.get(memory.id) or records.get(memory.id)) and wording(holder.text) != words:
            memory = memory._replace(id=make_id(memory.id))
        return memory

    def add_typed(
        self, kind: str, text: str, origin: Origin = "add", *, replaces: str | None = None, turn: str = ""
    ) -> Memory:
        """A line in someone's own words, dated now."""
        from jevwatch.scrub import scrub

        text = fit_text(scrub(fit_text(scrub(text))))  # Line breaks can be a cue, and joining lines can make one.
        if not text:
            raise JevwatchError("The line is empty.")
        if len(text) > LONGEST_LINE:
            raise JevwatchError(
                f"The line has {len(text)} characters, and the limit is {LONGEST_LINE}. Shorten or split it."
            )
        now = clock.stamp()
        return self.add(Memory(make_id(now + text), kind, text, now), origin, replaces=replaces, turn=turn)

    def mark(self, line_id: str, change: Callable[[Memory], Memory], what: str) -> Memory:
        """Change one line in place, and note `what` in its history."""
        line_id = self.find(line_id).id

        def edit(document: Document) -> None:
            if memory := document.get(line_id):
                document.replace(change(memory))

        self._edit(edit)
        self._note(line_id, what)
        return self.find(line_id)

    def set_always(self, line_id: str, is_on: bool) -> Memory:
        return self.mark(line_id, lambda line: line._replace(always=is_on), "always on" if is_on else "always off")

    def forget(self, line_id: str) -> Memory:
        now = clock.stamp()
        memory = self.mark(line_id, lambda line: line if line.kind == "retired" else line.retired_at(now), "forgotten")
        record = lines.get(self.db, self.project, memory.id) or self._record(memory, "file")
        lines.put(
            self.db, record._replace(kind=memory.was or record.kind, text=memory.text, state="dead", forgotten=now)
        )
        return memory

    def erase(self, line_id: str, what: str) -> None:
        """Take a line out of the file. Its record is ended first, so that it is never reported as lost."""
        lines.set_state(self.db, self.project, line_id, "dead")
        self._edit(lambda document: document.remove(line_id))
        self._note(line_id, what)

    def trust(self, line_id: str) -> Memory:
        """Vouch for a line as it is now worded."""
        memory = self.find(line_id)
        record = lines.get(self.db, self.project, memory.id) or self._record(memory, "trust")
        lines.put(self.db, record._replace(text=memory.text, origin="trust"))
        self._note(memory.id, "trusted")
        return memory

    def _record(self, memory: Memory, origin: Origin) -> Record:
        where = (
            str(self.project),
            memory.id,
            memory.kind,
            memory.text,
            memory.ts,
            memory.always,
            str(self.checkout.keeper),
        )
        return Record(*where, origin, turn="", topic="", state="committed", forgotten="", saved_at=clock.stamp())

    def _note(self, line_id: str, happened: str, **detail: object) -> None:
        events.add(self.db, self.project, events.LINE, line_id, happened=happened, **detail)
