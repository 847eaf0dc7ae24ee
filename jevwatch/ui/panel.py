"""A titled list that keeps the user's place while its rows change."""

from collections.abc import Iterable

from textual.content import Content
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from jevwatch.ui.rows import MUTED, Row, styled


class Panel(OptionList):
    def __init__(self, name: str, title: str, when_empty: str) -> None:
        super().__init__(id=name, markup=False)
        self.border_title, self._when_empty = title, when_empty
        self.rows: list[Row] = []
        self._width = 0

    @property
    def row(self) -> Row | None:
        return None if self.highlighted is None else self.rows[self.highlighted]

    def show(self, rows: Iterable[Row]) -> None:
        rows = list(rows) or [Row(styled(), styled((self._when_empty, MUTED)))]
        if rows == self.rows:
            return
        chosen, place = self.row, self.highlighted or 0
        usable = [index for index, row in enumerate(rows) if row.key]
        # The cursor stays on its row, except at the top of a list of news. The inbox's keys act without asking.
        same = [index for index in usable if chosen and rows[index].key == chosen.key and (place or chosen.draft)]
        self.rows, was_at_top = rows, not self.scroll_y
        self._lay_out(next(iter(same), min(usable, key=lambda index: abs(index - place), default=None)))
        if was_at_top and not (chosen and chosen.draft):
            self.scroll_home(animate=False)  # Left alone, a list goes on showing the newest.

    def on_resize(self) -> None:
        if self.scrollable_content_region.width not in (0, self._width):
            self._width = self.scrollable_content_region.width
            self._lay_out(self.highlighted)

    def _lay_out(self, place: int | None) -> None:
        """Wrapped here, because an option list cannot indent the lines that it wraps."""
        indent = max((row.margin.cell_length + 1 for row in self.rows if row.margin), default=0)
        width, gap = max(self._width - indent - 1, 10), Content("\n" + " " * indent)
        self.set_options(
            Option(row.margin.pad_right(indent - row.margin.cell_length) + gap.join(row.text.wrap(width)))
            for row in self.rows
        )
        self.highlighted = place
