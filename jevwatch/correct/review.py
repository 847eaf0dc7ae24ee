"""Settle the lines in the inbox. Accepting makes a line the user's own, so callers must have a person at a terminal."""

from typing import NamedTuple

from jevwatch.correct import labelling
from jevwatch.correct.plan import Plan, has_rule, named
from jevwatch.correct.subject import line_of, notebook_at, ruling_on
from jevwatch.errors import JevwatchError, NotNowError
from jevwatch.memory.line import Memory, fit_text
from jevwatch.notebook import Notebook
from jevwatch.store import decisions, inbox
from jevwatch.store.db import transaction
from jevwatch.store.labels import NONE


class Draft(NamedTuple):
    """An item, with the kind and the words that accepting would save."""

    item: inbox.Item
    kind: str
    text: str
    against: Memory | None
    """The live line that it may replace."""


def waiting(notebook: Notebook) -> list[Draft]:
    """Oldest first."""
    return [drafted(notebook, item) for item in inbox.waiting(notebook.db, notebook.project)]


def drafted(notebook: Notebook, item: inbox.Item) -> Draft:
    try:
        old = line_of(notebook_at(notebook, item.root), item.against) if item.against else None
    except (NotNowError, OSError):
        old = None  # Accepting says what is wrong with that file.
    return Draft(item, item.kind, fit_text(item.text), old if old and old.live else None)


def _check_waiting(notebook: Notebook, item: inbox.Item) -> None:
    if not inbox.is_waiting(notebook.db, item):
        raise JevwatchError("That line has been reviewed elsewhere meanwhile.")


def _settle(notebook: Notebook, item: inbox.Item, kind: str) -> None:
    with transaction(notebook.db):
        inbox.close(notebook.db, item, is_accepted=kind != NONE)
        labelling.record(notebook, decisions.get(notebook.db, item.turn), item.text, kind, "review")


def accept(notebook: Notebook, draft: Draft, *, supersede: bool = False) -> Plan:
    """Into the file of the worktree that the turn was typed in."""
    item, old = draft.item, draft.against if supersede else None
    if supersede and not old:
        raise JevwatchError("There is no line for this one to replace.")

    def apply() -> str:
        _check_waiting(notebook, item)
        target = notebook_at(notebook, item.root)
        memory = target.add_typed(draft.kind, draft.text, "review", replaces=old and old.id, turn=item.turn)
        ruling = ruling_on(decisions.get(notebook.db, item.turn), item.text)
        if ruling and ruling.is_always_on and ruling.fact.kind == memory.kind and not memory.always:
            target.set_always(memory.id, True)
        _settle(notebook, item, draft.kind)
        elsewhere = f" in {target.checkout.keeper}" if target.checkout.keeper != notebook.checkout.keeper else ""
        return f"Saved{elsewhere}{f' in place of {old.id}' if old else ''}: {named(memory)}"

    question = f"{named(old)}\nEnd this {'rule' if has_rule([old]) else 'line'}?" if old else f"{draft.text}\nSave it?"
    return Plan(question, apply, has_rule([old]))


def reject(notebook: Notebook, draft: Draft) -> str:
    _check_waiting(notebook, draft.item)
    _settle(notebook, draft.item, NONE)
    return "Rejected. You will not be asked about these words again."
