"""Builds turns from one log's events."""

from jevwatch_adapters.events import Answer, Event, Identity, Prompt, Reply, Signal
from jevwatch_adapters.fields import timestamp
from jevwatch_adapters.turn import Turn


class Conversation:
    """Holds the latest turn, which can change until the next one starts.

    A turn comes out again only if it has changed since it last did.
    """

    def __init__(self, tool: str, ts: str = "") -> None:
        self.ts = ts or "1970-01-01T00:00:00.000Z"
        self.reply = ""
        self.previous = ""
        self.ended = False
        self._tool = tool
        self._prompt: Prompt | None = None
        self._answers: list[str] = []
        self._after_gap = False
        self._handed: tuple[str, int] | None = None
        self._finished: list[Turn] = []

    @property
    def is_open(self) -> bool:
        """Whether the latest turn has yet to come out in its present form."""
        return self._prompt is not None and self._handed != (self.reply, len(self._answers))

    def add(self, event: Event) -> None:
        if isinstance(event, Signal):
            self._signal(event)
        elif isinstance(event, Prompt):
            self._start(event)
        elif self._prompt is None or self._after_gap:
            return
        elif isinstance(event, Reply):
            self.reply, self.ended = event.text.strip(), False
        elif isinstance(event, Answer):
            self._answers.append(" ".join(f"{event.question} -> {event.answer}".split()))
        elif isinstance(event, Identity) and self._handed is None:
            self._prompt.id = event.id

    def close(self) -> None:
        """Let the latest turn out as it stands."""
        if self._prompt is None or not self.is_open:
            return
        prompt, tool = self._prompt, self._tool
        self._handed = (self.reply, len(self._answers))
        self._finished.append(
            Turn(
                tool=tool,
                session=prompt.session,
                id=f"{tool}:{prompt.id}",
                ts=self.ts,
                cwd=prompt.cwd,
                user=prompt.text.strip(),
                assistant=self.reply,
                previous=self.previous,
                context="\n".join(self._answers),
            )
        )

    def take(self) -> list[Turn]:
        """The turns that have come out since the last call."""
        turns, self._finished = self._finished, []
        return turns

    def _start(self, prompt: Prompt) -> None:
        self.close()
        self.ts = timestamp(prompt.ts) or self.ts
        self.previous, self.reply = self.reply or self.previous, ""
        self._prompt, self._answers, self._handed = prompt, [], None
        self.ended = self._after_gap = False

    def _signal(self, signal: Signal) -> None:
        if self._prompt is None:
            return
        if signal is Signal.TOOL_CALL:
            if not self._after_gap:
                self.reply, self.ended = "", False
        elif signal is Signal.END:
            self.ended = True
        elif signal is Signal.ASIDE:
            self.close()
            self._prompt = None
        elif signal is Signal.RESUME:
            self._after_gap = False
        else:
            self._after_gap = self.ended
