"""Learn a correction from examples, and test it on examples that it has not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from jevwatch.engine.correction import Correction
from jevwatch.engine.model.backbone import WIDTH, Floats
from jevwatch.engine.model.calibration import logit
from jevwatch.engine.protocol import Fact

FOLDS = 5
MARK_SPREAD, MEANING_SPREAD = 0.5, 3.0
"""The prior's standard deviations, for each mark and along any direction of meaning. They are fixed, not tuned on
the user's labels, so that cross-validation stays an honest test."""
ANCHOR_WEIGHT = 0.25
SURE_FROM = 2.0
"""Standard errors."""
_STEPS = 100


class Example(NamedTuple):
    turn: int
    fact: Fact
    values: Floats
    is_wanted: bool | None
    """None for an anchor: a fact that the user let stand. It pulls weakly toward the model's own answer, so that
    labels on mistakes alone do not move everything else."""


class Score(NamedTuple):
    log_loss: float
    wrongly_saved: int
    missed: int

    @property
    def cost(self) -> int:
        """A wrong line costs more than a missed one."""
        return 2 * self.wrongly_saved + self.missed


class Trial(NamedTuple):
    before: Score
    after: Score
    is_gain: bool


def learn(examples: Sequence[Example]) -> Correction:
    """Ridge logistic regression with the model's logit as a fixed offset."""
    values = np.array([example.values for example in examples], np.float64)
    offsets = np.array([logit(example.fact.p) for example in examples])
    targets = np.array([e.fact.p if e.is_wanted is None else e.is_wanted for e in examples], np.float64)
    shares = np.array([ANCHOR_WEIGHT if example.is_wanted is None else 1 for example in examples])
    spreads = np.repeat([MARK_SPREAD, MEANING_SPREAD], [values.shape[1] - WIDTH, WIDTH])
    centre = values.mean(axis=0)
    centre[:-WIDTH] = 0  # Vectors share a large common part, which would act as a second, freer constant.
    scaled = (values - centre) * spreads
    # The largest curvature that the loss can have stands in for the real one, so that no step overshoots.
    step = np.linalg.inv(scaled.T * (shares / 4) @ scaled + np.eye(len(spreads)))
    weights = np.zeros(len(spreads))
    for _ in range(_STEPS):
        errors = 0.5 + 0.5 * np.tanh((offsets + scaled @ weights) / 2) - targets
        weights -= step @ (scaled.T @ (shares * errors) + weights)
    weights *= spreads
    weights[0] -= centre @ weights
    return Correction(weights.astype(np.float32))


def cross_validate(examples: Sequence[Example], save_from: float) -> Trial:
    """A gain is a log loss that is surely lower, with mistakes that cost no more. A turn stays within one fold."""
    labelled = [example for example in examples if example.is_wanted is not None]
    turns = np.unique([example.turn for example in labelled], return_inverse=True)[1]
    fold_of = {example.turn: int(turn) % FOLDS for example, turn in zip(labelled, turns, strict=True)}
    corrections = [learn([e for e in examples if fold_of.get(e.turn) != fold]) for fold in range(FOLDS)]
    wanted = np.array([example.is_wanted for example in labelled])
    plain = np.array([example.fact.p for example in labelled])
    corrected = np.array([corrections[fold_of[e.turn]].probability(e.fact, e.values) for e in labelled])
    losses = [-np.log(np.where(wanted, p, 1 - p).clip(1e-4)) for p in (plain, corrected)]
    before, after = (
        Score(float(loss.mean()), int(((p >= save_from) & ~wanted).sum()), int(((p < save_from) & wanted).sum()))
        for p, loss in zip((plain, corrected), losses, strict=True)
    )
    gains = np.bincount(turns, losses[0] - losses[1])
    is_sure = gains.mean() > SURE_FROM * gains.std(ddof=1) / np.sqrt(len(gains))
    return Trial(before, after, bool(is_sure and after.cost <= before.cost))
