"""Adapt the local engine to the labels of all this user's projects."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from jevwatch.correct import learning
from jevwatch.correct.learning import Example, Trial
from jevwatch.engine.correction import Correction, features
from jevwatch.engine.index import terms
from jevwatch.engine.local.candidates import candidates
from jevwatch.engine.protocol import Fact, Texts
from jevwatch.store import decisions, labels
from jevwatch.store.db import Db
from jevwatch.store.labels import NONE, Label

LEAST_TURNS, LEAST_EACH_WAY = 20, 5
MOST_LABELS, MOST_ANCHOR_TURNS = 2000, 200
_SAME_FACT = 0.5


class Outcome(NamedTuple):
    labels: int
    turns: int
    """The labelled turns in which the local engine proposes the line concerned. Only they can teach it."""
    wanted: int
    unwanted: int
    trial: Trial | None
    """None when there are too few labels."""
    is_active: bool
    """Whether a correction is in use now."""


def fit(db: Db, save_from: float, *, dry_run: bool = False) -> Outcome:
    """The turns are judged anew, so labels hold good across new weights, other engines and earlier fits."""
    given = labels.latest(db, MOST_LABELS)
    by_turn: dict[Texts, list[Label]] = {}
    for label in given:
        by_turn.setdefault(Texts(label.user, label.assistant, label.previous, label.context), []).append(label)
    examples = [e for number, (turn, own) in enumerate(by_turn.items()) for e in _examples(number, turn, own)]
    turns, wanted = len({example.turn for example in examples}), sum(bool(example.is_wanted) for example in examples)
    unwanted, trial = len(examples) - wanted, None
    if turns >= LEAST_TURNS and min(wanted, unwanted) >= LEAST_EACH_WAY:
        examples += _anchors(db, set(by_turn))
        trial = learning.cross_validate(examples, save_from)
        if not dry_run:
            labels.set_correction(db, learning.learn(examples).to_bytes() if trial.is_gain else None)
    is_active = Correction.from_bytes(labels.correction(db)) is not None
    return Outcome(len(given), turns, wanted, unwanted, trial, is_active)


def _facts(turn: Texts) -> list[Fact]:
    return [fact for fact in candidates(turn).facts if not fact.is_foreign]


def _overlap(fact: Fact, text: str) -> float:
    own, other = set(terms(fact.text)), set(terms(text))
    return 1 if fact.text == text else len(own & other) / max(1, (len(own) + len(other)) / 2)


def _examples(number: int, turn: Texts, own: Sequence[Label]) -> list[Example]:
    """`own` is newest first, and the newest label on a fact stands."""
    facts, wanted = _facts(turn), dict[Fact, bool]()
    for label in own:
        best = max(facts, key=lambda fact: _overlap(fact, label.text), default=None)
        for fact in facts if not label.text else [best] if best and _overlap(best, label.text) >= _SAME_FACT else []:
            wanted.setdefault(fact, label.kind != NONE)
    return [Example(number, fact, features(fact), is_wanted) for fact, is_wanted in wanted.items()]


def _anchors(db: Db, labelled: set[Texts]) -> Iterator[Example]:
    for turn in decisions.latest(db, None, MOST_ANCHOR_TURNS):
        texts = Texts(turn.user, turn.assistant, turn.previous, turn.context)
        if turn.verdict and texts not in labelled:
            yield from (Example(-1, fact, features(fact), None) for fact in _facts(texts))
