"""What leaves the machine for one turn: its prose, cut to size, and the few saved lines that it may touch."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.prose import prose
from jevwatch.engine.protocol import Known, Source, Texts
from jevwatch.engine.remote.service import TooLongError
from jevwatch.scrub import scrub
from jevwatch.text import one_line, shortened

T = TypeVar("T")
LONGEST_TEXT, LONGEST_LINE = 6000, 300
MOST_LINES = 24
_LINES_A_QUERY = 8


def excerpt(turn: Texts, local: LocalEngine, most: int = LONGEST_TEXT) -> Texts:
    """A long text keeps its two ends, and what the local engine found between them."""

    def cut(text: str, most: int, source: Source | None) -> str:
        text = scrub(prose(text))  # Again, since taking markdown out can join the halves of a secret.
        if len(text) <= most:
            return text
        found = [fact.text for fact in local.candidates(turn).facts if fact.source == source][: most // 2000]
        side = (most - sum(map(len, found))) // 2
        return "\n[…]\n".join([text[:side], *found, text[-side:]])

    return Texts(
        cut(turn.user, most, "user"),
        cut(turn.assistant, most, "reply"),
        cut(turn.previous, most // 3, None),
        cut(turn.context, most // 3, None),
    )


def shortlist(turn: Texts, existing: Sequence[Known], local: LocalEngine, most: int = MOST_LINES) -> list[Known]:
    facts = sorted(local.candidates(turn).facts, key=lambda fact: -fact.p)
    queries = [turn.user, *(fact.text for fact in facts[:2]), turn.assistant, turn.previous[-400:]]
    nearest = (local.nearest(query[:2000], existing, _LINES_A_QUERY) for query in queries if query.strip())
    by_rank = (line for rank in zip(*nearest, strict=True) for line in rank)
    return list(dict.fromkeys(by_rank))[:most]


def line_text(line: Known) -> str:
    return shortened(scrub(one_line(line.text)), LONGEST_LINE)


def shrinking(ask: Callable[[int, int], T]) -> T:
    """Call `ask` with the most characters a text and the most lines, and once more with less if that is too long."""
    try:
        return ask(LONGEST_TEXT, MOST_LINES)
    except TooLongError:
        return ask(LONGEST_TEXT // 4, MOST_LINES // 4)
