"""What the user is told through the agent's window: what was saved or lost, and that saving has stopped."""

from collections.abc import Sequence
from typing import Any

from jevwatch import health
from jevwatch.engine.model import files
from jevwatch.notebook import Notebook
from jevwatch.store import events, inbox, lines
from jevwatch.text import shortened

_SAVED_UNSEEN = ("user", "previous", "reply", "agent")


def withholding(count: int) -> str:
    return f"{count} line(s) were withheld from the agent; `jevwatch audit --security` says why."


def since_last_prompt(notebook: Notebook, withheld: Sequence[str] = ()) -> list[str]:
    """Each piece of news is given once. `withheld` are the ids of lines that the gate has just kept back."""
    db, project = notebook.db, notebook.project
    last: dict[str, Any] = next(
        (event.detail for event in events.latest(db, project, events.TOLD, 1)),
        {"until": "", "vanished": [], "withheld": []},
    )
    new = lines.saved_after(db, project, last["until"])
    saved = [
        record for record in new if record.origin in _SAVED_UNSEEN and record.state in ("uncommitted", "committed")
    ]
    vanished = [record.id for record in lines.in_state(db, project, "vanished")]
    news = []
    if saved:
        more = f" and {len(saved) - 1} more (`jevwatch list`)" if len(saved) > 1 else ""
        news.append(f'Saved "{shortened(saved[-1].text, 120)}" (id:{saved[-1].id}){more}.')
    if lost := [line_id for line_id in vanished if line_id not in last["vanished"]]:
        news.append(f"{len(lost)} line(s) left the memory file before being committed; `jevwatch restore` lists them.")
    if kept_back := sorted(set(withheld) - set(last["withheld"])):
        news.append(withholding(len(kept_back)))
    if news:
        until = max((record.saved_at for record in saved), default=last["until"])
        events.add(db, project, events.TOLD, until=until, vanished=vanished, withheld=last["withheld"] + kept_back)
    return news


def at_start(notebook: Notebook) -> list[str]:
    news = [f"Saving has stopped: {reason}" for reason in health.stoppages(notebook)]
    if not files.is_ready():
        news.append("The model is not downloaded yet, so turns wait and recall is off.")
    if waiting := inbox.count(notebook.db, notebook.project):
        news.append(f"{waiting} line(s) wait for `jevwatch review`.")
    return news
