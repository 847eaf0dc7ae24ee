"""Gather all that is known about a line or a turn."""

from dataclasses import asdict
from typing import Any

from jevwatch.correct import turns
from jevwatch.correct.subject import Subject, verdict_of
from jevwatch.memory.line import Memory
from jevwatch.notebook import Notebook
from jevwatch.notebook.personal import Personal
from jevwatch.store import events, labels
from jevwatch.store.decisions import Decision

Report = dict[str, Any]
_MOST_EVENTS = 100


def report(subject: Subject) -> Report:
    """As `why --json` prints it."""
    notebook, line, turn = subject.notebook, subject.line, subject.turn
    given = labels.of_turn(notebook.db, notebook.project, turn.id if turn else "")
    return {
        "line": line and _line(notebook, subject, line),
        "turn": turn and _turn(notebook, turn),
        "labels": [
            {"ts": label.ts, "command": label.command, "kind": label.kind, "text": label.text}
            for label in given
            if turn or (line and label.text == line.text)
        ],
    }


def _line(notebook: Notebook, subject: Subject, line: Memory) -> Report:
    record, is_live = subject.record, bool(subject.memory and line.live)
    history = events.latest(notebook.db, notebook.project, events.LINE, _MOST_EVENTS, line.id)
    return {
        "id": line.id,
        "kind": line.kind,
        "text": line.text,
        "ts": line.ts,
        "live": is_live,
        "state": _state(subject, line),
        "by": line.by or None,
        "personal": isinstance(notebook, Personal),
        "always": line.always,
        "stale": bool(line.stale),
        "origin": record.origin if record else "file",
        "saved_as": record.text if record and record.text != line.text else None,
        "withheld": _objection(notebook, line) if is_live else None,
        "history": [{"ts": event.ts, **event.detail} for event in reversed(history)],
    }


def _state(subject: Subject, line: Memory) -> str:
    if subject.memory:
        return "live" if line.live else "forgotten" if line.kind == "retired" else "superseded"
    return "vanished" if subject.record and subject.record.state == "vanished" else "absent"


def _objection(notebook: Notebook, memory: Memory) -> str | None:
    from jevwatch.assist.library import Library

    return next((line.objection for line in Library().shelf(notebook).lines if line.memory.id == memory.id), None)


def _turn(notebook: Notebook, turn: Decision) -> Report:
    verdict = verdict_of(turn)
    return turns.summary(notebook, turn)._asdict() | {
        "user": turn.user,
        "assistant": turn.assistant,
        "previous": turn.previous,
        "context": turn.context,
        "ms": turn.ms,
        "lines": [record.id for record in notebook.records().values() if record.turn == turn.id],
        "verdict": verdict and asdict(verdict),
    }
