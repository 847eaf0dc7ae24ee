"""Run the span marker over a whole turn."""

from dataclasses import dataclass

import numpy as np

from jevwatch.engine.model import backbone
from jevwatch.engine.model.backbone import Floats
from jevwatch.engine.model.windows import SIZE, lay_out, windows
from jevwatch.engine.prose import prose
from jevwatch.engine.protocol import Texts
from jevwatch.kinds import KINDS

IS_FACT, OPENS_FACT, TEXT_HAS_FACT, FIRST_KIND = range(4)
UNREAD = -20.0


@dataclass(frozen=True, slots=True)
class Marked:
    """One text of a turn, with a row of logits for each token."""

    text: str
    starts: Floats
    """Where each token's word starts in the text."""
    logits: Floats

    @property
    def has_fact(self) -> float:
        """The logit for the text as a whole, or for its likeliest window."""
        read = self.logits[self.logits[:, IS_FACT] > UNREAD, TEXT_HAS_FACT]
        return max(float(part.mean()) for part in np.array_split(read, 1 + len(read) // SIZE))

    def between(self, start: int, end: int) -> Floats:
        first, last = np.searchsorted(self.starts, np.array((start, end), np.float32))  # Another type copies it.
        return self.logits[first:last]


def mark(turn: Texts) -> list[Marked]:
    """The previous reply, the typed text and the reply."""
    model = backbone.shared()
    texts = [prose(text) for text in (turn.previous, turn.user, turn.assistant)]
    ids, places = zip(*map(model.tokens.split, texts), strict=True)
    logits = [np.full((len(tokens), FIRST_KIND + len(KINDS)), UNREAD, np.float32) for tokens in ids]
    for window in windows(*map(len, ids)):
        found, offset = model.head("turn", model.states("turn", lay_out(window, list(ids)))), 1
        for part in window:
            new, old = found[offset : offset + part.end - part.start], logits[part.role][part.start : part.end]
            if not part.is_context:
                np.copyto(old, new, where=(new[:, IS_FACT] > old[:, IS_FACT])[:, None])
            offset += len(new) + 1
    starts = [np.array([start for start, _ in spans], np.float32) for spans in places]
    return list(map(Marked, texts, starts, logits))
