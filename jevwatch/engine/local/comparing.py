"""How a fact stands to the saved lines that are nearest to it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from jevwatch.engine.index import terms
from jevwatch.engine.model.calibration import logit, probability
from jevwatch.engine.model.judges import relation
from jevwatch.engine.protocol import Fact, Known

SHORTLIST = 4
FARTHEST = 0.3
"""A line with a lower cosine is about something else."""
_UNSURE = 0.6


class Comparison(NamedTuple):
    line: Known
    features: list[float]
    would_lose_words: bool
    """Only a part of the line is reversed, and the fact does not repeat the rest."""


def comparisons(text: str, near: Sequence[tuple[Known, float]]) -> list[Comparison]:
    """`near` is the shortlist, with cosines. The judge sees one line at a time, so how it ranks is added here."""
    best, own, found = max((cosine for _, cosine in near), default=0), set(terms(text)), []
    for line, cosine in near:
        if cosine >= max(FARTHEST, best - 0.25):
            judged, theirs = relation(line.kind, line.text, text), set(terms(line.text))
            old, covered = (len(own & theirs) / max(1, len(side)) for side in (own, theirs))
            features = [logit(judged.reverses + judged.partly), logit(judged.restates), cosine, cosine - best, old]
            found.append(Comparison(line, features, judged.partly > judged.reverses and covered < 0.4))
    return found


def _can_restate(fact: Fact, line: Known) -> bool:
    """A defect in something is news, however well the thing itself is known."""
    return fact.kind != "bug" or line.kind in ("bug", "dead-end", "architecture")


def compared(fact: Fact, near: Sequence[tuple[Known, float]]) -> Fact:
    """The fact, with the line that it most likely reverses and the one that it most likely restates."""
    if not (found := comparisons(fact.text, near)):
        return fact
    reverses = max(
        (min(probability("reverses", *c.features), _UNSURE if c.would_lose_words else 1), c.line.id) for c in found
    )
    restates = max((probability("restates", *c.features) * _can_restate(fact, c.line), c.line.id) for c in found)
    # Words that plainly overturn a saved line are a lasting fact, however tersely they were typed.
    p = max(fact.p, reverses[0]) if fact.source == "user" and fact.p >= 0.3 and reverses[0] >= 0.8 else fact.p
    return replace(fact, p=p, reverses=reverses[::-1], restates=restates[::-1])
