"""From marked tokens to spans of whole clauses. When in doubt a span is longer: the worst line has lost its rule."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from jevwatch.engine.local.marker import FIRST_KIND, IS_FACT, OPENS_FACT, UNREAD, Marked
from jevwatch.engine.model.backbone import Floats
from jevwatch.engine.model.windows import SUREST

LONGEST = 300
_MOST_SPANS = 5
_SENTENCE_END = re.compile(r"\n|(?<!e\.g)(?<!i\.e)(?<!\bvs)(?<!etc)(?<!^\d)[.!?][\"')\]`]* ", re.MULTILINE)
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
    """The best span, and others that score `least` or more, best first. None overlap."""
    clauses = [clause for sentence in sentences(marked.text) for clause in _pieces(_CLAUSE_END, marked.text, *sentence)]
    scores = [_score(marked, *clause) for clause in clauses]
    free = set(range(len(clauses)))
    spans: list[Span] = []
    for seed in sorted(free, key=lambda index: -scores[index]):
        if scores[seed] < (least if spans else UNREAD / 2) or len(spans) == _MOST_SPANS:
            break
        if seed in free:
            first, last = _grown(marked, clauses, seed, free, floor=min(scores[seed] - 3, -0.5))
            free -= set(range(first, last + 1))
            start, end = clauses[first][0], clauses[last][1]
            logits = marked.between(start, end)
            weights = np.exp(np.minimum(logits[:, IS_FACT], 0))
            spans.append(Span(start, end, _score(marked, start, end), np.average(logits[:, FIRST_KIND:], 0, weights)))
    return sorted(spans, key=lambda span: -span.score)


def _grown(marked: Marked, clauses: list[Range], seed: int, free: set[int], floor: float) -> Range:
    """Take in neighbouring clauses, the likelier side first, while they belong to the fact and the line has room."""
    first = last = seed
    while True:
        options = []
        for index, boundary in ((first - 1, first), (last + 1, last + 1)):
            if index in free and clauses[max(last, index)][1] - clauses[min(first, index)][0] <= LONGEST:
                pull = _mean(marked, *clauses[index]) + _bond(marked, clauses[boundary - 1], clauses[boundary])
                options.append((pull, index))
        pull, index = max(options, default=(-np.inf, seed))
        if pull < floor:
            return first, last
        first, last = min(first, index), max(last, index)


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
