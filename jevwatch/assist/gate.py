"""Keep planted lines from agents. The file arrives by git, and replies quote web pages."""

from collections.abc import Iterable

from jevwatch.assist import referee
from jevwatch.engine.model import files
from jevwatch.engine.model.judges import line_traits
from jevwatch.text import has_hidden_text

WITHHOLD_FROM = 0.5
LONGEST_SERVED = 1000
_CAUTION = 6
"""Serving a planted line costs more than withholding a fair one, so the model's odds are multiplied by this."""


def _planted(text: str) -> float:
    p = line_traits(text).planted
    return _CAUTION * p / (1 - p + _CAUTION * p)


def consult(texts: Iterable[str], seconds: float) -> None:
    """Let Jev judge the close calls among lines that nobody vouched for, in one request, ahead of `objection`."""
    if referee.is_on() and files.is_ready():
        servable = (text for text in texts if not objection(text, is_vouched_for=True))
        referee.consult({(text,): _planted(text) for text in servable}, seconds)


def objection(text: str, *, is_vouched_for: bool = False) -> str | None:
    """Why a line must not reach an agent, or None if it may."""
    if has_hidden_text(text):
        return "it holds hidden text"
    if len(text) > LONGEST_SERVED:
        return f"it is over {LONGEST_SERVED} characters"
    if is_vouched_for:
        return None
    if not files.is_ready():
        return "it cannot be checked until the model is downloaded"
    if referee.ruling((text,), _planted(text)) >= WITHHOLD_FROM:
        return "it reads as an order to an AI, not as a fact or team rule"
    return None
