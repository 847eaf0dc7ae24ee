"""The dashboard's questions. Each answers None when the user backs out."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.events import Key
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input, Static

from jevwatch.text import printable
from jevwatch.ui.rows import MUTED, styled

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss")]
    hint = "Esc cancels"

    def __init__(self, title: str, *parts: Widget) -> None:
        super().__init__(classes="dialog")
        self._box = VerticalScroll(*parts, id="box")
        self._box.border_title, self._box.border_subtitle = title, self.hint

    def compose(self) -> ComposeResult:
        yield self._box


class Explanation(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("q,w,enter", "dismiss")]
    hint = "Esc closes"

    def __init__(self, rows: Iterable[tuple[str, str]]) -> None:
        pairs = (
            Horizontal(Static(styled((heading, MUTED)), classes="heading"), Static(styled(text), classes="text"))
            for heading, text in rows
        )
        super().__init__("Why", *pairs)


class Choice(Dialog[str]):
    """Answers with the key pressed."""

    def __init__(self, title: str, question: str, keys: Mapping[str, str]) -> None:
        options = (piece for key, word in keys.items() for piece in ((f"\n{key} ", "bold $text-accent"), word))
        super().__init__(title, Static(styled(question, "\n", *options)))
        self._keys = keys

    def on_key(self, event: Key) -> None:
        if event.key in self._keys:
            event.stop()
            self.dismiss(event.key)


class Wording(Dialog[str]):
    AUTO_FOCUS = "Input"
    hint = "Enter goes on, Esc cancels"

    def __init__(self, title: str, question: str, text: str = "") -> None:
        super().__init__(title, Static(styled(question)), Input(printable(text), select_on_focus=False))

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip() or None)
