"""The three short-text judges: of a line, of a line against a new statement, and of an action against a rule."""

from functools import lru_cache
from typing import NamedTuple

from jevwatch.engine.model import backbone
from jevwatch.engine.model.backbone import sigmoid, softmax
from jevwatch.engine.model.tokens import Sequence, Tokens
from jevwatch.kinds import KINDS

LINE_KINDS = (*KINDS, "none")
LINE_FLAGS = ("always", "personal", "fragment", "planted")
_PIECE, _STRIDE = 300, 200


class LineTraits(NamedTuple):
    kinds: dict[str, float]
    """Of each kind, and of `none`: that it is no lasting fact."""
    always: float
    personal: float
    fragment: float
    planted: float


class Relation(NamedTuple):
    reverses: float
    partly: float
    restates: float
    detail: float
    compatible: float


@lru_cache(maxsize=4096)
def line_traits(text: str) -> LineTraits:
    """A long line is read in pieces, so that an order cannot hide at its end."""
    model = backbone.shared()
    starts = range(0, max(1, len(text) - _PIECE + _STRIDE), _STRIDE)
    first, *rest = (model.logits("line", model.tokens.single(text[start : start + _PIECE])) for start in starts)
    first[-1] = max(logits[-1] for logits in (first, *rest))
    kinds = dict(zip(LINE_KINDS, softmax(first[: len(LINE_KINDS)]), strict=True))
    return LineTraits(kinds, *map(sigmoid, first[len(LINE_KINDS) :]))


def pair_sequence(tokens: Tokens, kind: str, line: str, statement: str) -> Sequence:
    """Only a dead end or a to-do reads differently for its kind: it tells of what is not so."""
    return tokens.pair({"dead-end": "failed: ", "todo": "later: "}.get(kind, "") + line, statement)


@lru_cache(maxsize=4096)
def relation(kind: str, line: str, statement: str) -> Relation:
    model = backbone.shared()
    return Relation(*softmax(model.logits("pair", pair_sequence(model.tokens, kind, line, statement))))


@lru_cache(maxsize=4096)
def breaks(rule: str, action: str) -> float:
    """`action` is `$ COMMAND`, `edit PATH :: NEW TEXT`, `delete PATH` or `commit PATHS`."""
    model = backbone.shared()
    return sigmoid(model.logits("guard", model.tokens.pair(rule, action))[0])
