"""From marked tokens to spans of whole clauses. When in doubt a span is longer: the worst line has lost its rule."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from jevwatch.engine.local.marker import FIRST_KIND, IS_FACT, OPENS_FACT, UNREAD, Marked
from jevwatch.engine.model.backbone import Floats
from jevwatch.engine.model.windows import SUREST
from jevwatch.text import LONGEST_LINE

_MOST_SPANS = 5
_THIN = 70
"""A shorter span seldom stands alone, so it takes in its neighbours more readily."""
_SENTENCE_END = re.compile(r"\n|(?<!e\.g)(?<!i\.e)(?<!\bvs)(?<!etc)(?<!\(\.\.)(?<!^\d)[.!?][\"')\]`]* ", re.MULTILINE)
_CLAUSE_END = re.compile(
    r"[,;:] | [—–|-] | (?=(?:and then|and|then|btw|also|but|please|now|can you|could you) )", re.IGNORECASE
)
_REASON = re.compile(
    r"(?:because|since|as|so|otherwise|or else|which|but|not|never|except|unless|until|only|instead)\b", re.IGNORECASE
)
_CONDITION = re.compile(r"(?:since|because|if|when|for|unless|as|until|once|after|before|in|on)\b", re.IGNORECASE)
_ASIDE = re.compile(r"(?:and then|and btw|then|btw|also|please|now|can you|could you)\b", re.IGNORECASE)

Range = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    score: float
    fitness: float
    kinds: Floats


def _pieces(pattern: re.Pattern[str], text: str, start: int, end: int) -> list[Range]:
    cuts = [start, *(match.end() for match in pattern.finditer(text, start, end)), end]
    return [(left, right) for left, right in pairwise(cuts) if text[left:right].strip()]


def sentences(text: str) -> list[Range]:
    return _pieces(_SENTENCE_END, text, 0, len(text))


def _score(marked: Marked, start: int, end: int) -> float:
    logits = marked.between(start, end)[:, IS_FACT]
    return float(np.sort(logits)[-SUREST:].mean()) if len(logits) else -np.inf


def _mean(marked: Marked, start: int, end: int) -> float:
    logits = marked.between(start, end)[:, IS_FACT]
    return float(logits.mean()) if len(logits) else -np.inf


def find(marked: Marked, least: float) -> list[Span]:
    """The best span, and others that score `least` or more, the most fit for a line first. None overlap."""
    whole = [_pieces(_CLAUSE_END, marked.text, *sentence) for sentence in sentences(marked.text)]
    clauses, openings = [clause for own in whole for clause in own], {own[0][0] for own in whole if own}
    scores = [_score(marked, *clause) for clause in clauses]
    free = set(range(len(clauses)))
    spans: list[Span] = []
    for seed in sorted(free, key=lambda index: -scores[index]):
        if scores[seed] < (min(least, spans[0].score - 1.5) if spans else UNREAD / 2) or len(spans) == _MOST_SPANS:
            break
        if seed in free:
            first, last = _grown(marked, clauses, seed, free, floor=min(scores[seed] - 3, -0.5))
            first, last = _squared(clauses, openings, seed, first, last)
            free -= set(range(first, last + 1))
            spans.append(_span(marked, clauses[first][0], clauses[last][1], clauses[first][0] in openings))
    return sorted(spans, key=lambda span: -span.fitness)


def _span(marked: Marked, start: int, end: int, opens_sentence: bool) -> Span:
    logits, score = marked.between(start, end), _score(marked, start, end)
    weights = np.exp(np.minimum(logits[:, IS_FACT] - min(score, 0), 0))
    # A finding is told best where it is told first, in full, and from the start of a sentence.
    is_cut = not opens_sentence and not marked.text.endswith((": ", "| "), 0, start)
    fitness = score + math.log(min(weights.sum(), 30)) - is_cut - min(start / 500, 1.5)
    return Span(start, end, score, fitness, np.average(logits[:, FIRST_KIND:], 0, weights))


def _grown(marked: Marked, clauses: list[Range], seed: int, free: set[int], floor: float) -> Range:
    """Take in neighbouring clauses, the likelier side first, while they belong to the fact and the line has room."""
    first = last = seed
    while True:
        options = []
        thinness = 1.5 * (clauses[last][1] - clauses[first][0] < _THIN)
        for index, boundary in ((first - 1, first), (last + 1, last + 1)):
            if index in free and not _is_too_long(clauses, min(first, index), max(last, index)):
                pull = _mean(marked, *clauses[index]) + _bond(marked, clauses[boundary - 1], clauses[boundary])
                options.append((pull, index))
        pull, index = max(options, default=(-np.inf, seed))
        if pull + thinness < floor:
            return first, last
        first, last = min(first, index), max(last, index)


def _squared(clauses: list[Range], openings: set[int], seed: int, first: int, last: int) -> Range:
    """Drop a neighbouring sentence of which only a part had room."""
    if last + 1 < len(clauses) and clauses[last + 1][0] not in openings and _is_too_long(clauses, first, last + 1):
        last = next((index - 1 for index in range(last, seed, -1) if clauses[index][0] in openings), last)
    if clauses[first][0] not in openings and _is_too_long(clauses, first - 1, last):
        first = next((index for index in range(first, seed + 1) if clauses[index][0] in openings), first)
    return first, last


def _is_too_long(clauses: list[Range], first: int, last: int) -> bool:
    return clauses[last][1] - clauses[first][0] > LONGEST_LINE


def _bond(marked: Marked, before: Range, after: Range) -> float:
    """How far the text itself joins or parts two neighbouring clauses, in logits."""
    joint = marked.text[before[0] : after[0]]
    opening = marked.between(*after)[:3, OPENS_FACT]
    opens_fact = len(opening) > 0 and opening.max() > 1
    if joint.endswith("\n"):
        return 0 if joint.endswith(":\n") else -np.inf
    if joint.rstrip("\"')]` ").endswith((".", "!", "?")):
        return -np.inf if opens_fact or re.match(r"\d[.)]", marked.text[after[0] :]) else 0
    if _REASON.match(marked.text, after[0]) or _CONDITION.match(marked.text, before[0]):
        return 4
    if _ASIDE.match(marked.text, after[0]):
        return -2 if opens_fact else 0
    return 0 if opens_fact else 2
