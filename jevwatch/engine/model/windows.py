"""Cut a turn into the windows that the span marker reads."""

from collections.abc import Iterator
from dataclasses import dataclass

from jevwatch.engine.model.tokens import CLS, SEP, Sequence

PREVIOUS, USER, REPLY = range(3)
SIZE = 320
OVERLAP = 32
CONTEXT = 48  # Tokens of the other side that a later window starts with.
PREVIOUS_TAIL = 128
SHORT_ENOUGH_TO_ACCEPT = 32  # Longer typed text states its own facts, so the previous reply is left out.
TYPED_ENDS, REPLY_ENDS = 3_000, 8_000  # Of a text over twice as many tokens, this many are read at each end.
SUREST = 5  # A span is scored by the mean logit of this many of its best tokens.


@dataclass(frozen=True, slots=True)
class Part:
    """A run of one text's tokens within a window."""

    role: int
    start: int
    end: int
    is_context: bool = False


def windows(previous: int, user: int, reply: int) -> Iterator[list[Part]]:
    """Given each text's token count, windows that between them cover the typed text and the reply whole."""
    parts = []
    if 0 < user <= SHORT_ENOUGH_TO_ACCEPT and previous:
        parts.append(Part(PREVIOUS, max(0, previous - PREVIOUS_TAIL), previous))
    start = 0
    while user - start > SIZE - CONTEXT:
        yield [Part(USER, start, start + SIZE - CONTEXT), Part(REPLY, 0, min(reply, CONTEXT), is_context=True)]
        start = _onward(start + SIZE - CONTEXT - OVERLAP, user, TYPED_ENDS)
    parts.append(Part(USER, start, user))
    read = _reach(0, SIZE - sum(part.end - part.start for part in parts), reply)
    yield [*parts, Part(REPLY, 0, read)]
    while read < reply:
        start = _onward(read - OVERLAP, reply, REPLY_ENDS)
        read = _reach(start, SIZE - min(user, CONTEXT), reply)
        yield [Part(USER, 0, min(user, CONTEXT), is_context=True), Part(REPLY, start, read)]


def _onward(start: int, total: int, ends: int) -> int:
    return max(start, total - ends) if start >= ends else start


def _reach(start: int, room: int, total: int) -> int:
    """A window stretches a little rather than leave a stub that would cost a window of its own."""
    return total if total - start <= room + 2 * OVERLAP else start + room


def lay_out(window: list[Part], texts: list[list[int]]) -> Sequence:
    """[CLS], then each part followed by [SEP]."""
    ids, roles = [CLS], [USER]
    for part in window:
        ids += [*texts[part.role][part.start : part.end], SEP]
        roles += [part.role] * (part.end - part.start + 1)
    return Sequence(ids, roles)
