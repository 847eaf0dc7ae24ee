"""Cut a long action down to the pieces worth showing to a judge that reads a few lines at a time."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from jevwatch.assist.guard.actions import Action
from jevwatch.assist.guard.deadline import Deadline
from jevwatch.engine.index import terms

WIDTH = 160
MOST_WINDOWS = 16
LINES_PER_RULE = 2
_MOST_PLACES = 2000
_SYMBOLS = re.compile(r"[\w.]*[^\w\s,.;:'\"`()-][^\s,;'\"`]*|\w+[._]\w+")


def of(action: Action, rules: Sequence[str], deadline: Deadline) -> list[str]:
    """For each rule the lines that share its rarest words, wherever they stand, then windows spread over the rest."""
    if sum(map(len, action.lines)) <= WIDTH and len(action.lines) <= 3:
        return [action.worded(action.lines)]
    lines = _distinct(action.lines)
    chosen: list[tuple[str, ...]] = [(lines[row],) for row in _sharing_words(lines, rules, deadline)]
    windows = list(_windows(lines))
    chosen += windows[:: -(-len(windows) // MOST_WINDOWS)]
    return list(dict.fromkeys(map(action.worded, chosen)))


def _distinct(lines: Sequence[str]) -> list[str]:
    """Long lines are cut with an overlap. Of lines that differ only in their numbers, the first few stand for all."""
    cut = [line[start : start + WIDTH] for line in lines for start in range(0, max(1, len(line) - 40), WIDTH - 40)]
    shapes = "\n".join(cut).encode(errors="replace").translate(None, b"0123456789").split(b"\n")
    seen: dict[bytes, int] = {}
    kept = []
    for line, shape in zip(cut, shapes, strict=False):
        seen[shape] = count = seen.get(shape, 0) + 1
        if count <= 3:
            kept.append(line)
    return kept


def _sharing_words(lines: list[str], rules: Sequence[str], deadline: Deadline) -> Iterator[int]:
    lowered = [line.lower() for line in lines]
    text, ends = "\n".join(lowered), list(accumulate(len(line) + 1 for line in lowered))
    rows_with: dict[str, set[int]] = {}
    for rule in rules:
        deadline.check()
        scores: Counter[int] = Counter()
        for word in {*terms(rule), *_SYMBOLS.findall(rule.lower())}:
            if word not in rows_with:
                rows_with[word] = {bisect(ends, place) for place in islice(_places(word, text), _MOST_PLACES)}
            scores.update(dict.fromkeys(rows_with[word], 100 + 100 // (len(rows_with[word]) or 1)))
        yield from (row for row, _ in scores.most_common(LINES_PER_RULE))


def _places(word: str, text: str) -> Iterator[int]:
    """A short word counts only at the start of a longer one."""
    place = -1
    while (place := text.find(word, place + 1)) >= 0:
        if len(word) > 4 or not word.isalpha() or not text[place - 1 : place].isalpha():
            yield place


def _windows(lines: list[str]) -> Iterator[tuple[str, ...]]:
    window: tuple[str, ...] = ()
    for line in lines:
        if window and (len(window) == 3 or sum(map(len, window)) + len(line) > WIDTH):
            yield window
            window = ()
        window += (line,)
    yield window
