"""Lay the dashboard out, keep it current and route its keys."""

import asyncio
import sqlite3
from pathlib import Path
from typing import ClassVar

from textual import on, work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.events import DescendantFocus
from textual.screen import Screen
from textual.widgets import Footer, Input, OptionList, Static, Tab, Tabs

from jevwatch.correct.review import Draft
from jevwatch.errors import JevwatchError
from jevwatch.store.db import Db
from jevwatch.text import printable
from jevwatch.ui import figures, rows
from jevwatch.ui.deeds import Deeds
from jevwatch.ui.panel import Panel
from jevwatch.ui.rows import Row, styled
from jevwatch.ui.snapshot import Reader, Snapshot

REFRESH_SECONDS = 1
WIDE_FROM = 140
_PAGES = {"now": "#turns", "review": "#inbox", "memories": "#lines", "charts": "#charts"}
"""Each page, and what has the focus on it. A narrow terminal shows one page at a time."""
_TROUBLES = (JevwatchError, OSError, sqlite3.Error)


class Board(Screen[None]):
    AUTO_FOCUS = "#turns"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (WIDE_FROM, "wide")]  # noqa: RUF012 (Textual's own declaration.)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "deed('accept')", "Accept"),
        Binding("s", "deed('supersede')", "Supersede"),
        Binding("e", "deed('edit')", "Edit"),
        Binding("k", "deed('kind')", "Kind"),
        Binding("r", "deed('reject')", "Reject"),
        Binding("w", "deed('why')", "Why"),
        Binding("y", "deed('right')", "Right"),
        Binding("x", "deed('wrong')", "Wrong"),
        Binding("f", "deed('forget')", "Forget"),
        Binding("m", "deed('missed')", "Missed"),
        Binding("p", "deed('pause')", "Pause"),
        Binding("q", "app.quit", "Quit"),
        Binding("slash", "search", show=False),
        Binding("escape", "end_search", show=False),
        *(Binding(str(number), f"page('{page}')", show=False) for number, page in enumerate(_PAGES, 1)),
    ]

    def __init__(self, db: Db, folder: Path) -> None:
        super().__init__()
        self._folder, self._reader, self._reading = folder, Reader(db, folder), asyncio.Lock()
        self._snapshot: Snapshot | None = None
        self._edits: dict[object, Draft] = {}
        self._is_busy = False

    def compose(self) -> ComposeResult:
        yield Static(id="status")
        yield figures.Tiles()
        tabs = Tabs(*(Tab(f"{number} {page.capitalize()}", id=f"to-{page}") for number, page in enumerate(_PAGES, 1)))
        tabs.can_focus = False
        yield tabs
        with Horizontal(id="pages"):
            with Vertical(id="now", classes="page shown"):
                yield Panel("recalled", "Recalled for the last prompt", "No prompt has reached the hook yet.")
                yield Panel("guard", "The guard's last verdict", "No call has come near a rule yet.")
                yield Panel("turns", "Last turns", "No turn has been taken yet.")
            with Vertical(id="middle"):
                with Vertical(id="review", classes="page"):
                    yield Panel("inbox", "Review", "The inbox is empty.")
                with Vertical(id="memories", classes="page"):
                    yield Panel("lines", "Memories", "No lines.")
                    yield Input(placeholder="/ to search", id="search", compact=True)
            yield figures.Charts(id="charts", classes="page")
        yield Footer(compact=True, show_command_palette=False)

    async def on_mount(self) -> None:
        await self.update()
        self.set_interval(REFRESH_SECONDS, self.update)

    async def update(self) -> None:
        async with self._reading:
            try:
                snapshot = await asyncio.to_thread(self._reader.read)
            except _TROUBLES as error:
                self._snapshot = None
                self.query_one("#status", Static).update(styled((str(error), rows.BAD)))
                return
        if snapshot is not self._snapshot and self.is_running:
            self._snapshot = snapshot
            self.query_one("#status", Static).update(figures.status(snapshot))
            self.query_one(figures.Tiles).show(snapshot)
            self.query_one(figures.Charts).show(snapshot)
            for name, listed in (("recalled", rows.recalled), ("guard", rows.guarded), ("turns", rows.turns)):
                self.query_one(f"#{name}", Panel).show(listed(snapshot))
            self._show_inbox()
            self._show_memories()

    def _show_inbox(self) -> None:
        drafts = [
            self._edits.get(draft.item.seq, draft)._replace(against=draft.against)
            for draft in (self._snapshot.inbox if self._snapshot else ())
        ]
        panel = self.query_one("#inbox", Panel)
        panel.show(rows.inbox(drafts))
        panel.border_subtitle = f"{len(drafts)} waiting"
        self.refresh_bindings()

    @on(Input.Changed, "#search")
    def _show_memories(self) -> None:
        if not (snapshot := self._snapshot):
            return
        found = rows.matching(snapshot.personal + snapshot.memories, self.query_one(Input).value)
        panel = self.query_one("#lines", Panel)
        panel.show(rows.memories(found, snapshot.personal))
        panel.border_subtitle = f"newest {rows.MOST_LISTED} of " * (len(found) > rows.MOST_LISTED) + str(len(found))

    @property
    def _row(self) -> Row:
        return (isinstance(self.focused, Panel) and self.focused.row) or Row(styled(), styled())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Only the keys that suit the row under the cursor are offered."""
        row, deed = self._row, parameters[0] if action == "deed" else None
        if deed in ("accept", "edit", "kind", "reject", "supersede"):
            return bool(row.draft and (deed != "supersede" or row.draft.against))
        if deed in ("why", "right", "wrong", "forget"):
            return bool(row.reference and (deed == "why" or not row.draft))
        return True

    @on(OptionList.OptionHighlighted)
    def _offer_keys(self) -> None:
        self.refresh_bindings()

    @on(OptionList.OptionSelected)
    def _explain(self) -> None:
        if self._row.reference:
            self.action_deed("why")

    def action_deed(self, name: str) -> None:
        if not self._is_busy:  # A second press would act on a row that the first is about to remove.
            self._is_busy = True
            self._do(name, self._row)

    @work
    async def _do(self, name: str, row: Row) -> None:
        self.app.clear_notifications()
        try:
            if done := await Deeds.do(name, self.app, self._folder, row, self._edits):
                self.notify(printable(done), markup=False)
        except _TROUBLES as error:
            self.notify(printable(str(error)), severity="error", markup=False, timeout=10)
        await self.update()
        self._show_inbox()
        self._is_busy = False

    def action_page(self, page: str) -> None:
        self._turn_to(page)
        self.set_focus(self.query_one(_PAGES[page]))

    def _turn_to(self, page: str) -> None:
        for each in self.query(".page"):
            each.set_class(each.id == page, "shown")
        self.query_one(Tabs).active = f"to-{page}"

    @on(Tabs.TabActivated)
    def _follow_tabs(self, event: Tabs.TabActivated) -> None:
        page = event.tabs.active.removeprefix("to-")
        if not self.query_one(f"#{page}").has_class("shown"):
            self.action_page(page)

    @on(DescendantFocus)
    def _follow_focus(self) -> None:
        """So that the page in use is the one that stays when a wide terminal is made narrow."""
        for holder in self.focused.ancestors_with_self if self.focused else ():
            if holder.id in _PAGES:
                self._turn_to(holder.id)

    def action_search(self) -> None:
        self._turn_to("memories")
        self.set_focus(self.query_one(Input))

    @on(Input.Submitted, "#search")
    def _to_the_results(self) -> None:
        self.action_page("memories")

    def action_end_search(self) -> None:
        search = self.query_one(Input)
        search.clear()
        if search.has_focus:
            self.action_page("memories")


class Dashboard(App[None]):
    TITLE = "jevwatch"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, db: Db, folder: Path) -> None:
        super().__init__()
        self.board = Board(db, folder)
        self.theme = "tokyo-night"

    def get_default_screen(self) -> Screen[None]:
        return self.board
