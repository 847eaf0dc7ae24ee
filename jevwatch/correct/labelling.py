"""Record the user's word on a line or a turn, with the turn's text."""

from jevwatch import clock
from jevwatch.notebook import Notebook
from jevwatch.scrub import scrub
from jevwatch.store import labels
from jevwatch.store.decisions import Decision


def record(notebook: Notebook, turn: Decision | None, text: str, kind: str, command: str) -> None:
    """Where the turn is unknown or its text erased, the line stands for it, as if the user had typed just that."""
    text = scrub(text)
    if turn and (turn.user or turn.assistant):
        texts = turn.user, turn.assistant, turn.previous, turn.context
    else:
        texts = text, "", "", ""
    label = labels.Label(str(notebook.project), turn.id if turn else "", text, kind, command, clock.stamp(), *texts)
    labels.put(notebook.db, label)
