"""What became of a turn, in plain words."""

from typing import NamedTuple

from jevwatch.correct.subject import verdict_of
from jevwatch.engine.policy import Ruling
from jevwatch.memory.line import fit_text
from jevwatch.notebook import Notebook
from jevwatch.store import decisions, inbox
from jevwatch.store.decisions import Decision
from jevwatch.text import one_line, shortened

_REVIEWED = {"accepted": "You accepted it in review", "rejected": "You rejected it in review"}


class Summary(NamedTuple):
    id: str
    short_id: str
    ts: str
    tool: str
    action: str
    """save, review or skip; or else pending or failed."""
    user: str
    outcome: list[str]


def summary(notebook: Notebook, turn: Decision) -> Summary:
    action = turn.action if turn.state == "decided" and turn.action else turn.state
    typed = shortened(one_line(turn.user[:2000]), 200)
    short_id = decisions.short_id(notebook.db, turn.id)
    return Summary(turn.id, short_id, turn.ts, turn.tool, action, typed, _outcome(notebook, turn))


def latest(notebook: Notebook, most: int) -> list[Summary]:
    return [summary(notebook, turn) for turn in decisions.latest(notebook.db, notebook.project, most)]


def _outcome(notebook: Notebook, turn: Decision) -> list[str]:
    if turn.state == "failed":
        return [f"Could not be decided ({turn.error}). `jevwatch retry` tries again."]
    if turn.state == "pending":
        return [f"Waits for another try ({turn.error})." if turn.error else "Waits to be decided."]
    if not (verdict := verdict_of(turn)):
        done = {"save": "Saved", "review": "Sent to review"}.get(turn.action or "", "Not saved")
        return [f"{done}. Its text and scores were erased after `keep_days`."]
    rulings = [ruling for ruling in verdict.rulings if ruling.action != "skip"] or verdict.rulings[:1]
    return [_told(notebook, ruling) for ruling in rulings] or ["Not saved: nothing in it reads as a lasting fact."]


def _told(notebook: Notebook, ruling: Ruling) -> str:
    line = f"[{ruling.fact.kind}] {fit_text(ruling.fact.text)}"
    if ruling.action == "save":
        return f"Saved{f' in place of {ruling.replaces}' if ruling.replaces else ''}: {line}"
    if ruling.action == "review":
        state = inbox.state_of(notebook.db, notebook.project, ruling.fact.text)
        return f"{_REVIEWED.get(state or '', f'Sent to review, as {ruling.reason}')}: {line}"
    return f"Not saved: {ruling.reason}{f' ({ruling.duplicate_of})' if ruling.duplicate_of else ''}."
