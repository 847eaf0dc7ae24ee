"""Shift the local engine's probabilities toward this user's labels. `jevwatch fit` learns the shift."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, get_args

import numpy as np
import orjson

from jevwatch.engine.index import LINE, embed
from jevwatch.engine.model import files
from jevwatch.engine.model.backbone import Floats, sigmoid
from jevwatch.engine.model.calibration import logit
from jevwatch.engine.policy import LIKELY, POSSIBLE
from jevwatch.engine.protocol import Engine, Fact, Judgement, Known, Source, Texts
from jevwatch.kinds import KINDS

MOST_SHIFT = 3.0
"""In logits. Labels are few and mostly of mistakes, so they must not overturn what the model is certain of."""


@cache
def weights_version() -> str:
    shipped = hashlib.sha256()
    for path in sorted(files.SHIPPED.iterdir()):
        shipped.update(path.read_bytes())
    return shipped.hexdigest()[:16]


class Correction(NamedTuple):
    weights: Floats
    """One for each of `features`."""

    def to_bytes(self) -> bytes:
        return orjson.dumps({"for": weights_version(), "weights": self.weights.tolist()})

    @classmethod
    def from_bytes(cls, data: bytes | None) -> "Correction | None":
        """None if it was learned on top of other shipped weights, whose mistakes are not these weights'."""
        if not data or (fields := orjson.loads(data))["for"] != weights_version():
            return None
        return cls(np.array(fields["weights"], np.float32))

    def probability(self, fact: Fact, values: Floats) -> float:
        """A fact that may be personal or planted is only ever made less likely."""
        is_suspect = fact.personal >= POSSIBLE or fact.planted >= LIKELY
        shift = np.clip((self.weights * values).sum(), -MOST_SHIFT, 0 if is_suspect else MOST_SHIFT)
        return sigmoid(logit(fact.p) + shift) if shift else fact.p


def features(fact: Fact) -> Floats:
    """A constant, the source, the kind and the meaning.

    The model's own logit is no feature: a user who labels only mistakes would teach it to turn that upside down.
    """
    marks = [True, *(fact.source == source for source in get_args(Source)), *(fact.kind == kind for kind in KINDS)]
    return np.concatenate([np.array(marks, np.float32), embed(fact.text, LINE)])


class Corrected:
    """An engine, with whatever correction is stored at the time of each turn."""

    def __init__(self, engine: Engine, stored: Callable[[], bytes | None]) -> None:
        self._engine, self._stored, self.batch = engine, stored, engine.batch

    def look_ahead(self, turns: Sequence[Texts], existing: Sequence[Known]) -> None:
        self._engine.look_ahead(turns, existing)

    def judge(self, turn: Texts, existing: Sequence[Known]) -> Judgement:
        judgement = self._engine.judge(turn, existing)
        if not judgement.facts or not (correction := Correction.from_bytes(self._stored())):
            return judgement
        facts = [
            fact if fact.is_foreign else replace(fact, p=correction.probability(fact, features(fact)))
            for fact in judgement.facts
        ]
        note = f"{judgement.note} Corrected by your labels from {judgement.p:.2f}.".strip()
        return replace(judgement, p=max(fact.p for fact in facts), facts=facts, note=note)
