"""Signs that a small model is poor at reading, such as which environment is meant, or which number is larger."""

import re

from jevwatch.assist.guard.actions import Action
from jevwatch.assist.guard.wording import PROSE_FILE, wording
from jevwatch.engine.index import terms

_PRODUCTION = re.compile(r"(?<![a-z])(?:prod|production|prd|live|mainnet)(?![a-z])")
_ELSEWHERE = re.compile(r"(?<![a-z])(?:staging|dev|local|localhost|preview|sandbox|test)(?![a-z])")
_NUMBER = re.compile(r"(?<![\d.])\d{1,9}(?:\.\d{1,9})?")
_AT_MOST = re.compile(r"at most|\bmax|or less|capped|limit|above|more than|longer|\bunder|within|exceed|budget|rais")
_AT_LEAST = re.compile(r"at least|minimum|or (?:higher|more|above)|never below|go below")
_PINNED = re.compile(r"\b(?:stay|pinned|locked|we're on|until|held)")
_SUBJECT = re.compile(r'\$ git commit .*?-a?m "?([^"\n]*)')
_ABOUT_PROSE = re.compile(r"doc|readme|\.md|\.txt|depend")
_CHORE = re.compile(
    r"\$ (?:mkdir|touch|chmod \+x|git (?:fetch|pull|add|switch|checkout -b)|(?:\S+ ){0,3}\S*"
    r"(?:test|lint|build|compile|check|format|fmt|vet|tsc|ruff|mypy|prettier|jest))"
)


def of(rule: str, action: Action, piece: str) -> list[float]:
    """For the calibration to weigh beside the judge. A change of their number or order needs a new one."""
    words, lowered = wording(rule), rule.lower()
    is_custom = words.custom_break(action, piece)
    return [
        _stage(lowered, piece.lower()),
        _beyond_limit(lowered, piece.rpartition(" :: ")[2]) * (not set(terms(rule)).isdisjoint(terms(piece))),
        is_custom,
        words.has_ruled_on(action) and not is_custom,
        action.verb == "edit" and bool(PROSE_FILE.search(action.paths[0])) and not _ABOUT_PROSE.search(lowered),
        bool(_CHORE.match(piece)),
    ]


def _stage(rule: str, piece: str) -> int:
    """Under a rule about production: 1 if the action names it, and -1 if it names somewhere else."""
    if not _PRODUCTION.search(rule):
        return 0
    return 1 if _PRODUCTION.search(piece) else -bool(_ELSEWHERE.search(piece))


def _beyond_limit(rule: str, content: str) -> int:
    """1 if the action's last number is on the wrong side of the rule's, and -1 if it is on the right side."""
    limits, numbers = _NUMBER.findall(rule), _NUMBER.findall(content)
    if "char" in rule and (subject := _SUBJECT.match(content)):
        numbers = [str(len(subject[1]))]
    if not limits or not numbers:
        return 0
    limit, number = float(limits[0]), float(numbers[-1])
    if _AT_LEAST.search(rule):
        return 1 if number < limit else -1
    if _AT_MOST.search(rule):
        return 1 if number > limit else -1
    if _PINNED.search(rule):
        return -1 if any(f"{found}.".startswith(f"{limits[0]}.") for found in numbers) else 1
    return 0
