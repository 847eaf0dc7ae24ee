"""Which rules a call's actions break: by plain code where that is sure, else by shortlist and judge."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from jevwatch.assist.guard import pieces
from jevwatch.assist.guard.actions import Action
from jevwatch.assist.guard.deadline import Deadline, TooLongError
from jevwatch.assist.guard.wording import wording
from jevwatch.assist.shelf import Line, Shelf
from jevwatch.engine.index import QUERY, embed
from jevwatch.engine.model import files, judges

ASK_FROM = 0.5
SURE_FROM = 0.8
RULES_PER_PIECE = 4
PIECES_PER_RULE = 4
"""Of one action. Each further piece is one more chance of a false alarm."""
CLOSE_FROM = 0.4
_NO_VECTOR = 0.35
"""Stands in for the cosine of a rule that is not embedded yet, so that a shared word shortlists it."""


class Finding(NamedTuple):
    rule: Line
    p: float
    action: str
    via: str = ""


class _Piece(NamedTuple):
    text: str
    action: Action
    rows: list[int]
    """The rules that concern the action."""
    words: list[float]


class Judging:
    def __init__(self, shelf: Shelf, actions: Iterable[Action], deadline: Deadline) -> None:
        self._shelf, self._deadline = shelf, deadline
        self._best: dict[str, Finding] = {}
        self.is_whole = True
        """False if time ran out before something that shares words with a rule was judged."""
        try:
            left = {(a.head, a.lines): (a, rows) for a in actions if (rows := self._by_plain_code(a))}
            if left and files.is_ready():
                self._by_judge(left.values())
        except TooLongError:
            self.is_whole = False

    @property
    def findings(self) -> list[Finding]:
        """Each rule's likeliest break, the likeliest first."""
        return sorted(self._best.values(), key=lambda finding: -finding.p)

    def _note(self, row: int, p: float, action: str, via: str) -> None:
        line = self._shelf.lines[row]
        if line.id not in self._best or p > self._best[line.id].p:
            self._best[line.id] = Finding(line, p, action, via)

    def _by_plain_code(self, action: Action) -> list[int]:
        """Returns the rules that are left for the judge."""
        self._deadline.check()
        rows = []
        for row in self._shelf.rules:
            words = wording(self._shelf.index.texts[row])
            if evidence := words.evidence(action):
                self._note(row, 1, evidence, action.via)
            elif words.concerns(action):
                rows.append(row)
        return rows

    def _pieces(self, action: Action, rows: list[int]) -> Iterator[_Piece]:
        index = self._shelf.index
        for text in pieces.of(action, [index.texts[row] for row in rows], self._deadline):
            self._deadline.check()
            words = index.by_words(text)[rows]
            if words.any() or not action.only_looks:
                yield _Piece(text, action, rows, words.tolist())

    def _by_judge(self, left: Iterable[tuple[Action, list[int]]]) -> None:
        """What shares most words with a rule goes first, so that padding is what time runs out on."""
        waiting = sorted((p for action, rows in left for p in self._pieces(action, rows)), key=lambda p: -max(p.words))
        if waiting:
            self._shelf.index.fill(self._deadline.left / 3, first=waiting[0].text)
        judged: Counter[tuple[int, str]] = Counter()
        for piece in waiting:
            if not self._deadline.left:
                # A long edit or script has had its likeliest lines judged. A command that was typed has had nothing.
                if piece.action.verb == "run" and not piece.action.via and max(piece.words):
                    raise TooLongError
                continue
            for row, closeness in self._shortlist(piece):
                judged[row, piece.action.head] += 1
                if judged[row, piece.action.head] <= PIECES_PER_RULE:
                    p = judges.breaks(self._shelf.index.texts[row], piece.text)
                    self._note(row, _weighed(p, closeness), piece.text, piece.action.via)

    def _shortlist(self, piece: _Piece) -> list[tuple[int, float]]:
        meaning = self._shelf.index.by_meaning(embed(piece.text, QUERY))[piece.rows]
        closeness = np.where(meaning == 0, _NO_VECTOR, meaning) + 0.05 * np.minimum(piece.words, 3)
        places = np.argsort(-closeness)[:RULES_PER_PIECE]
        return [(piece.rows[place], float(closeness[place])) for place in places if closeness[place] >= CLOSE_FROM]


def _weighed(p: float, closeness: float) -> float:
    return p
