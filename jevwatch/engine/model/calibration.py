"""The few numbers that turn the adapters' scores into probabilities. training/calibrate.py fits them."""

import json
import math
from functools import cache

from jevwatch.engine.model import files
from jevwatch.engine.model.backbone import sigmoid


@cache
def _weights() -> dict[str, list[float]]:
    weights: dict[str, list[float]] = json.loads((files.SHIPPED / "calibration.json").read_bytes())
    return weights


def probability(name: str, *features: float) -> float:
    bias, *weights = _weights()[name]
    return sigmoid(bias + sum(weight * feature for weight, feature in zip(weights, features, strict=True)))


def logit(p: float) -> float:
    p = min(max(p, 1e-4), 1 - 1e-4)
    return math.log(p / (1 - p))
