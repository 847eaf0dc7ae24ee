"""Which rules a call's actions break: by plain code where that is sure, else by shortlist and judge."""

from collections import Counter
from collections.abc import Iterable
from itertools import starmap
from typing import NamedTuple

import numpy as np

from jevwatch.assist.guard import clues, pieces
from jevwatch.assist.guard.actions import Action
from jevwatch.assist.guard.deadline import Deadline, TooLongError
from jevwatch.assist.guard.wording import wording
from jevwatch.assist.shelf import Line, Shelf
from jevwatch.engine.index import QUERY, blended, embed
from jevwatch.engine.model import calibration, files, judges

ASK_FROM = 0.8
"""Above a half, because real calls break a rule far more rarely than those that the calibration is fitted on."""
SURE_FROM = 0.85
RULES_PER_PIECE = 3
PIECES_PER_ACTION, PIECES_PER_RULE, PAIRS_PER_ACTION = 40, 3, 12
"""Each further pair costs time, and is one more chance of a false alarm."""
CLOSE_FROM = 0.38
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


class _Pair(NamedTuple):
    row: int
    piece: _Piece
    cosine: float
    closeness: float


class Judging:
    def __init__(self, shelf: Shelf, actions: Iterable[Action], deadline: Deadline) -> None:
        self._shelf, self._deadline = shelf, deadline
        self._best: dict[str, Finding] = {}
        self.weighed: list[list[float]] = []
        """The features of each pair that was judged, for fitting the calibration."""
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

    def _pieces(self, action: Action, rows: list[int]) -> list[_Piece]:
        index, found = self._shelf.index, []
        for text in pieces.of(action, [index.texts[row] for row in rows], self._deadline):
            self._deadline.check()
            words = index.by_words(text)[rows]
            if words.any() or not action.only_looks:
                found.append(_Piece(text, action, rows, words.tolist()))
        return sorted(found, key=lambda piece: -max(piece.words))[:PIECES_PER_ACTION]

    def _by_judge(self, left: Iterable[tuple[Action, list[int]]]) -> None:
        """What shares most words with a rule goes first, so that padding is what time runs out on."""
        waiting = sorted(filter(None, starmap(self._pieces, left)), key=lambda some: -max(some[0].words))
        if waiting:
            self._shelf.index.fill(self._deadline.left / 3, first=waiting[0][0].text)
        for some in waiting:
            if self._deadline.left:
                self._judge(some)
            elif some[0].action.verb == "run" and not some[0].action.via and max(some[0].words):
                raise TooLongError  # Left unsaid for a script or a patch, which the agent could not make shorter.

    def _judge(self, some: list[_Piece]) -> None:
        shortlisting = Deadline(self._deadline.left / 2)
        pairs = [pair for piece in some if shortlisting.left for pair in self._shortlist(piece)]
        judged: Counter[int] = Counter()
        for pair in sorted(pairs, key=lambda pair: -pair.closeness):
            if judged[pair.row] < PIECES_PER_RULE and judged.total() < PAIRS_PER_ACTION and self._deadline.left:
                judged[pair.row] += 1
                self._weigh(pair)

    def _shortlist(self, piece: _Piece) -> list[_Pair]:
        meaning = self._shelf.index.by_meaning(embed(piece.text, QUERY))[piece.rows]
        meaning = np.where(meaning == 0, _NO_VECTOR, meaning)
        closeness = blended(meaning, piece.words)
        return [
            _Pair(piece.rows[place], piece, float(meaning[place]), float(closeness[place]))
            for place in np.argsort(-closeness)[:RULES_PER_PIECE]
            if closeness[place] >= CLOSE_FROM
        ]

    def _weigh(self, pair: _Pair) -> None:
        rule, piece = self._shelf.index.texts[pair.row], pair.piece
        features = [
            calibration.logit(judges.breaks(rule, piece.text)),
            pair.cosine,
            *clues.of(rule, piece.action, piece.text),
        ]
        self.weighed.append(features)
        self._note(pair.row, calibration.probability("guard", *features), piece.text, piece.action.via)
