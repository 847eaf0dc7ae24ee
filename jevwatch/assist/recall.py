"""Which lines a prompt needs."""

import math
from typing import NamedTuple

import numpy as np

from jevwatch.assist import gate
from jevwatch.assist.shelf import Line, Shelf
from jevwatch.engine.index import QUERY, Index, blended, crowd, embed
from jevwatch.engine.model import calibration
from jevwatch.engine.prose import prose

MOST_SERVED = 5
MOST_ALWAYS_ON = 40
SERVE_FROM = 0.35
CANDIDATES = 12
CONSULT_SECONDS = 0.4
"""A prompt may wait this long twice, after a second of embedding, and the relay waits for two."""
_PIECE = 400


class Found(NamedTuple):
    line: Line
    p: float


class Recalled(NamedTuple):
    served: list[Found]
    withheld: list[tuple[Line, str]]
    left_out: int = 0


def _pieces(prompt: str) -> list[str]:
    """Of a long prompt, the start and the end: what was pasted lies between."""
    text = prose(prompt[:20_000] + prompt[20_000:][-20_000:])
    if len(text) <= _PIECE:
        return [text]
    return [text[:_PIECE], text[-_PIECE:], *([text[_PIECE : 2 * _PIECE]] if len(text) > 2 * _PIECE else [])]


def features(index: Index, prompt: str, most: int = CANDIDATES) -> dict[int, list[float]]:
    """For the likeliest rows, what the calibration weighs: closeness, and standing out from the other lines."""
    pieces = _pieces(prompt)
    meaning = np.max([index.by_meaning(embed(piece, QUERY)) for piece in pieces], axis=0)
    words = np.minimum(np.max([index.by_words(piece) for piece in pieces], axis=0), 3)
    rows = np.argsort(-blended(meaning, words))[: max(most, CANDIDATES)]
    size = crowd(len(index.texts))
    best, usual = meaning.max(), np.mean([*meaning[rows[:CANDIDATES]], *[0.3] * (CANDIDATES - len(rows))])
    return {
        int(r): [meaning[r], meaning[r] - best, meaning[r] - usual, words[r], words[r] - words.max(), size]
        for r in rows
    }


def ranked(shelf: Shelf, prompt: str, most: int = CANDIDATES, seconds: float = math.inf) -> list[Found]:
    """Best first. `seconds` bounds the time spent on lines that have no vector yet."""
    if not shelf.rows or not prompt.strip():
        return []
    shelf.index.fill(seconds, first=prompt[:2000])
    best: dict[str, Found] = {}
    for row, values in features(shelf.index, prompt, most).items():
        found = Found(shelf.rows[row], calibration.probability("recall", *values))
        best[found.line.memory.id] = max(found, best.get(found.line.memory.id, found), key=lambda each: each.p)
    return sorted(best.values(), key=lambda found: -found.p)


def gated(found: list[Found], most: int) -> Recalled:
    recalled = Recalled([], [])
    for each in found:
        if len(recalled.served) == most:
            break
        if reason := each.line.objection:
            recalled.withheld.append((each.line, reason))
        else:
            recalled.served.append(each)
    return recalled


def _gated_for_a_hook(found: list[Found], most: int) -> Recalled:
    """Only hooks consult Jev: a search may be of a project that is not enabled."""
    gate.consult((each.line.memory.text for each in found[:most] if not each.line.is_vouched_for), CONSULT_SECONDS)
    return gated(found, most)


def for_prompt(shelf: Shelf, prompt: str, seconds: float = math.inf) -> Recalled:
    likely = [found for found in ranked(shelf, prompt, seconds=seconds) if found.p >= SERVE_FROM]
    return _gated_for_a_hook(likely, MOST_SERVED)


def search(shelf: Shelf, query: str, most: int) -> list[Found]:
    """A search is asked for, so it is less choosy than recall, and a line that holds the very words always counts."""
    words = query.casefold().strip()
    found = [
        each
        for each in ranked(shelf, query, 2 * most)
        if each.p >= SERVE_FROM / 20 or words in each.line.memory.text.casefold()
    ]
    seen = {each.line.memory.id for each in found}
    return found + [
        Found(line, 0)
        for line in shelf.lines
        if words and words in line.memory.text.casefold() and line.memory.id not in seen
    ]


def always_on(shelf: Shelf) -> Recalled:
    """When there are too many, constraints go first."""
    lines = sorted(
        (line for line in shelf.lines if line.memory.always), key=lambda line: line.memory.kind != "constraint"
    )
    served, withheld, _ = _gated_for_a_hook([Found(line, 1) for line in lines[: 2 * MOST_ALWAYS_ON]], MOST_ALWAYS_ON)
    return Recalled(served, withheld, len(lines) - len(served) - len(withheld))


def with_always_on(shelf: Shelf, recalled: Recalled) -> Recalled:
    always, given = always_on(shelf), {found.line for found in recalled.served}
    served = recalled.served + [found for found in always.served if found.line not in given]
    return Recalled(served, recalled.withheld + always.withheld, always.left_out)
