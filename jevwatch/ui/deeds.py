"""What the dashboard's keys do: ask what is needed, then call what the commands call."""

import asyncio
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from textual.app import App

from jevwatch.config import pauses
from jevwatch.correct import feedback, review, subject, telling, why
from jevwatch.correct.plan import Plan, named
from jevwatch.correct.review import Draft
from jevwatch.errors import JevwatchError
from jevwatch.kinds import KINDS
from jevwatch.memory.line import fit_text
from jevwatch.notebook import Notebook
from jevwatch.store.labels import NONE
from jevwatch.ui.dialogs import Choice, Explanation, Wording
from jevwatch.ui.rows import Row

_YES_OR_NO = {"y": "yes", "n": "no"}
_KIND_KEYS = {str(number): kind for number, kind in enumerate(KINDS, 1)}


class Deeds:
    """One use of one key. Each method answers with what it did, or with nothing.

    The work is done in a thread, since it may wait for a lock or load the model.
    """

    def __init__(self, app: App[None], notebook: Notebook, row: Row, edits: dict[object, Draft]) -> None:
        self._ask, self._notebook, self._row, self._edits = app.push_screen_wait, notebook, row, edits

    @classmethod
    async def do(cls, name: str, app: App[None], folder: Path, row: Row, edits: dict[object, Draft]) -> str | None:
        notebook = await asyncio.to_thread(Notebook.around, folder)
        with closing(notebook.db):
            done: str | None = await getattr(cls(app, notebook, row, edits), name)()
        return done

    @property
    def _subject(self) -> subject.Subject:
        return subject.find(self._notebook, self._row.reference)

    @property
    def _draft(self) -> Draft:
        if not self._row.draft:
            raise JevwatchError("Choose a line in the inbox first.")
        return self._row.draft

    async def _confirmed(self, title: str, planning: Callable[[], Plan], *, is_asked: bool = False) -> str | None:
        """`is_asked` is for a choice that the user has just made. Ending a rule is asked about all the same."""
        plan = await asyncio.to_thread(planning)
        if (plan.ends_rule or not is_asked) and await self._ask(Choice(title, plan.question, _YES_OR_NO)) != "y":
            return None
        return await asyncio.to_thread(plan.apply)

    async def why(self) -> None:
        report = await asyncio.to_thread(lambda: why.report(self._subject))
        await self._ask(Explanation(telling.rows(report)))

    async def right(self) -> str:
        return await asyncio.to_thread(lambda: feedback.right(self._subject))

    async def wrong(self) -> str | None:
        found = self._subject
        if not (line := found.line):
            return await self._confirmed("Wrong", lambda: feedback.wrong(found))
        keys = {"0": "not saved at all"} | {key: kind for key, kind in _KIND_KEYS.items() if kind != line.kind}
        if not (key := await self._ask(Choice("Wrong", f"{named(line)}\nWhat should it be?", keys))):
            return None
        kind = _KIND_KEYS.get(key, NONE)
        return await self._confirmed("Wrong", lambda: feedback.wrong(found, kind), is_asked=True)

    async def forget(self) -> str | None:
        return await self._confirmed("Forget", lambda: feedback.forget(self._subject))

    async def missed(self) -> str | None:
        text, trouble = "", ""
        while typed := await self._ask(Wording("Missed", trouble or "What should have been saved?", text)):
            text = typed
            if not (key := await self._ask(Choice("Missed", text, _KIND_KEYS))):
                continue
            try:
                return await asyncio.to_thread(feedback.missed, self._notebook, text, _KIND_KEYS[key])
            except JevwatchError as error:
                trouble = str(error)  # What was typed is offered again.
        return None

    async def pause(self) -> str:
        if not (opt_in := self._notebook.checkout.opt_in):
            raise JevwatchError("This project is not enabled, so there is nothing to pause.")
        await asyncio.to_thread(pauses.set_paused, self._notebook.project, not opt_in.is_paused())
        return "Resumed." if opt_in.is_paused() else "Paused. Turns sent from now on will never be taken; p resumes."

    async def accept(self) -> str | None:
        return await self._confirmed("Accept", lambda: review.accept(self._notebook, self._draft), is_asked=True)

    async def supersede(self) -> str | None:
        return await self._confirmed(
            "Supersede", lambda: review.accept(self._notebook, self._draft, supersede=True), is_asked=True
        )

    async def reject(self) -> str:
        return await asyncio.to_thread(review.reject, self._notebook, self._draft)

    async def edit(self) -> None:
        if text := await self._ask(Wording("Edit", "The line is saved when you accept it.", self._draft.text)):
            self._edits[self._row.key] = self._draft._replace(text=fit_text(text))

    async def kind(self) -> None:
        if key := await self._ask(Choice("Kind", self._draft.text, _KIND_KEYS)):
            self._edits[self._row.key] = self._draft._replace(kind=_KIND_KEYS[key])
