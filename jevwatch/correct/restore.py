"""Bring back a line that was ended, or that left the file before it was committed."""

from typing import NamedTuple

from jevwatch import clock
from jevwatch.correct.plan import Plan, has_rule, named
from jevwatch.correct.subject import Subject, as_memory, find, line_of
from jevwatch.errors import JevwatchError
from jevwatch.kinds import KINDS
from jevwatch.memory.line import Memory, make_id
from jevwatch.notebook import Notebook, custody
from jevwatch.notebook.personal import Personal
from jevwatch.scrub import scrub
from jevwatch.store import events, labels, lines
from jevwatch.store.lines import Record
from jevwatch.text import wording


class Lost(NamedTuple):
    memory: Memory
    """With the kind that it had."""
    how: str
    """vanished or forgotten."""


def lost(notebook: Notebook) -> list[Lost]:
    found = [Lost(as_memory(record), "vanished") for record in custody.settle(notebook)]
    memories = notebook.memories() + Personal(notebook.db).memories()
    found += [Lost(m._replace(kind=m.was or m.kind), "forgotten") for m in memories if m.kind == "retired"]
    live = {wording(memory.text) for memory in memories if memory.live}
    return [each for each in found if each.how == "vanished" or wording(each.memory.text) not in live]


def _lost_line(notebook: Notebook, line_id: str) -> tuple[Subject, Memory]:
    custody.settle(notebook)
    subject = find(notebook, line_id)
    if not subject.line:
        raise JevwatchError(f"{line_id} is a turn, not a line. `jevwatch restore` lists the lines.")
    return subject, subject.line


def restore(notebook: Notebook, line_id: str) -> Plan:
    subject, line = _lost_line(notebook, line_id)
    notebook, record = subject.notebook, subject.record
    if twin := next((m for m in notebook.memories() if m.live and wording(m.text) == wording(line.text)), None):
        raise JevwatchError(f"That line is live already, as {twin.id}.")
    if record and not subject.memory and record.state != "dead":
        return _put_back(notebook, record)
    kind = next((kind for kind in (line.was, record and record.kind) if kind in KINDS), None)
    if not kind:
        raise JevwatchError(f"The file does not say what kind {line.id} was. `jevwatch add KIND TEXT` adds it anew.")
    return _revive(notebook, line, kind, record)


def _put_back(notebook: Notebook, record: Record) -> Plan:
    """Under its own id. What wiped it also brought back the line that it had replaced, so that is replaced again."""
    history = events.latest(notebook.db, notebook.project, events.LINE, -1, record.id)
    replaced = (line_of(notebook, event.detail["replaces"]) for event in history if event.detail.get("replaces"))
    old = next((memory for memory in replaced if memory and memory.live), None)
    is_always = next(
        (e.detail["happened"] == "always on" for e in history if e.detail["happened"].startswith("always ")),
        bool(record.always),
    )

    def apply() -> str:
        line = as_memory(record)._replace(always=is_always)
        memory = notebook.add(line, record.origin, replaces=old and old.id, turn=record.turn, topic=record.topic)
        return f"Restored{f' in place of {old.id}' if old else ''}: {named(memory)}"

    ending = f", in place of\n{named(old)}\nEnd that line?" if old else "?"
    return Plan(f"Restore {named(as_memory(record))}{ending}", apply, has_rule([old]))


def _revive(notebook: Notebook, line: Memory, kind: str, record: Record | None) -> Plan:
    """Under a new id, because in a merge a dead line beats its live copy. It is trusted no more than it was."""
    ours = record if record and record.text == line.text else None

    def apply() -> str:
        now, turn = clock.stamp(), ours.turn if ours else ""
        memory = Memory(make_id(now + line.text), kind, scrub(line.text), now, line.conf, always=line.always)
        memory = notebook.add(memory, ours.origin if ours else "file", turn=turn, topic=ours.topic if ours else "")
        events.add(notebook.db, notebook.project, events.LINE, line.id, happened=f"restored as {memory.id}")
        events.add(notebook.db, notebook.project, events.LINE, memory.id, happened=f"restored from {line.id}")
        labels.withdraw_rejection(notebook.db, notebook.project, turn, memory.text)
        heir = line_of(notebook, line.by)
        rival = f"\nThe line that had replaced it is live too: {named(heir)}" if heir and heir.live else ""
        return f"Restored: {named(memory)}{rival}"

    return Plan(f"Restore {named(line)}?", apply)


def dismiss(notebook: Notebook, line_id: str) -> Plan:
    """Let a vanished line go, so that it is reported no more."""
    subject, line = _lost_line(notebook, line_id)
    if not (record := subject.record) or record.state != "vanished":
        raise JevwatchError(f"The line {line.id} has not vanished, so there is nothing to dismiss.")

    def apply() -> str:
        lines.put(notebook.db, record._replace(state="dead", forgotten=clock.stamp()))
        events.add(notebook.db, notebook.project, events.LINE, line.id, happened="dismissed")
        return f"Dismissed {named(line)}"

    return Plan(f"{named(line)}\nLet it go?", apply, has_rule([line]))
