"""Find the line or the turn that the user means."""

from pathlib import Path
from typing import NamedTuple

from jevwatch.engine.policy import Ruling, Verdict
from jevwatch.errors import JevwatchError
from jevwatch.memory.line import Memory, fit_text
from jevwatch.notebook import Notebook
from jevwatch.notebook.personal import Personal
from jevwatch.store import decisions
from jevwatch.store.decisions import Decision
from jevwatch.store.lines import Record
from jevwatch.text import well_formed, wording

LAST = "last"
_SHORTEST_PREFIX, _MOST_NAMED = 4, 5


class Subject(NamedTuple):
    """A turn, or a line with the turn that it came from. A line may be in the file, in our records, or both."""

    notebook: Notebook
    """The one that holds it: this checkout's, another worktree's or the personal one."""
    turn: Decision | None
    memory: Memory | None = None
    record: Record | None = None

    @property
    def line(self) -> Memory | None:
        return self.memory or (as_memory(self.record) if self.record else None)


def as_memory(record: Record) -> Memory:
    return Memory(record.id, record.kind, record.text, record.ts, always=bool(record.always))


def verdict_of(turn: Decision | None) -> Verdict | None:
    return Verdict.from_bytes(turn.verdict) if turn and turn.verdict else None


def ruling_on(turn: Decision | None, text: str) -> Ruling | None:
    rulings = verdict.rulings if (verdict := verdict_of(turn)) else ()
    return next((ruling for ruling in rulings if wording(fit_text(ruling.fact.text)) == wording(fit_text(text))), None)


def notebook_at(notebook: Notebook, root: str) -> Notebook:
    """Of another worktree of the same project."""
    return Notebook(notebook.db, notebook.checkout._replace(root=Path(root)))


def line_of(notebook: Notebook, line_id: str) -> Memory | None:
    return next((memory for memory in notebook.memories() if memory.id == line_id), None)


def find(notebook: Notebook, reference: str) -> Subject:
    """`reference` is a line's id, the start of a turn's id, or `last`."""
    wanted = well_formed(reference).strip().removeprefix("id:")
    books = [notebook, Personal(notebook.db)]
    if (record := notebook.records().get(wanted)) and record.state == "uncommitted" and not line_of(notebook, wanted):
        books.append(notebook_at(notebook, record.root))  # It is recalled here, though it is in another worktree.
    found = [subject for book in books if (subject := _line_in(book, wanted)).line]
    return max(found, key=_claim) if found else Subject(notebook, _turn(notebook, wanted))


def _claim(subject: Subject) -> tuple[bool, ...]:
    """A moved line keeps its id. The live copy goes first, then the personal one, which must not return to the team."""
    memory = subject.memory
    return bool(memory and memory.live), isinstance(subject.notebook, Personal), bool(memory)


def _line_in(notebook: Notebook, line_id: str) -> Subject:
    record = notebook.records().get(line_id)
    turn = decisions.get(notebook.db, record.turn) if record else None
    return Subject(notebook, turn, line_of(notebook, line_id), record)


def _turn(notebook: Notebook, wanted: str) -> Decision:
    db, project, ids = notebook.db, notebook.project, []
    if wanted == LAST:
        ids = [turn.id for turn in decisions.latest(db, project, 1)]
    elif len(wanted) >= _SHORTEST_PREFIX:
        ids = decisions.starting_with(db, project, wanted, _MOST_NAMED)
        ids = [turn_id for turn_id in ids if wanted in (turn_id, turn_id.partition(":")[2])] or ids
    if len(ids) > 1:
        rivals = ", ".join(decisions.short_id(db, turn_id) for turn_id in ids)
        raise JevwatchError(f"Several turns' ids start with {wanted!r}, among them {rivals}. Give more of the id.")
    if ids and (turn := decisions.get(db, ids[0])):
        return turn
    raise JevwatchError(
        f"No line or turn of {project} has the id {wanted!r}. "
        "`jevwatch list --all` shows the lines, and `jevwatch why` the last turns."
    )
