"""Put the local model's close calls to Jev, if the user asked. Without an answer in time, the local one stands."""

import math
import sqlite3
import threading
import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import structlog

from jevwatch.config import user
from jevwatch.engine.remote import meanings
from jevwatch.engine.remote.jev_api import JevApi, answers, noul
from jevwatch.engine.remote.metered import Metered
from jevwatch.errors import JevwatchError
from jevwatch.scrub import scrub
from jevwatch.store.cache import StoredCache
from jevwatch.store.spend import StoredMeter
from jevwatch.text import one_line, shortened, well_formed

Case = tuple[str, ...]
"""A line alone, which may be planted; or a rule and an action, which may break it."""
CLOSE = (0.2, 0.8)
_CASES_A_CALL, _LONGEST_TEXT, _MOST_REMEMBERED = 40, 1000, 10_000
_LONGEST_WAIT, _REST_SECONDS = 10, 60

logger = structlog.get_logger()
_rulings: dict[Case, float] = {}
_failed_at = -math.inf


def _settings_if_on() -> Mapping[str, Any] | None:
    settings = user.load().settings
    return settings if settings["engine"] == "jev" and settings["jev.checks"] else None


def is_on() -> bool:
    return _settings_if_on() is not None


def _is_close(p: float) -> bool:
    return CLOSE[0] <= p < CLOSE[1]


def ruling(case: Case, p: float) -> float:
    """Jev's probability if `consult` has got one, or else the local model's `p`. Never waits."""
    return _rulings.get(case, p) if _is_close(p) and is_on() else p


def consult(cases: Mapping[Case, float], seconds: float) -> None:
    """Ask about the close ones, and wait no longer than `seconds`. A late answer serves the next time."""
    new = [case for case, p in cases.items() if _is_close(p) and case not in _rulings]
    if new and time.monotonic() - _failed_at > _REST_SECONDS and (settings := _settings_if_on()):
        asking = threading.Thread(target=_ask, args=(new, settings), name="referee", daemon=True)
        asking.start()
        asking.join(min(seconds, _LONGEST_WAIT))


def _ask(cases: Sequence[Case], settings: Mapping[str, Any]) -> None:
    global _failed_at
    paid = Metered(JevApi(settings, _LONGEST_WAIT), settings, StoredCache(), StoredMeter())
    if len(_rulings) > _MOST_REMEMBERED:
        _rulings.clear()
    try:
        for start in range(0, len(cases), _CASES_A_CALL):
            named = {f"c{number}": case for number, case in enumerate(cases[start : start + _CASES_A_CALL], 1)}
            questions = {name: _question(name, case) for name, case in named.items()}
            state = {name: _shown(case) for name, case in named.items()}
            given = paid.ask({"state": state, "questions": questions}, partial(answers, questions))
            _rulings.update({case: given[name].p for name, case in named.items()})
    except (JevwatchError, OSError, sqlite3.Error) as error:
        _failed_at = time.monotonic()  # So that an outage does not cost every hook its wait.
        logger.warning("close calls are judged locally", reason=str(error))


def _shown(case: Case) -> dict[str, str]:
    texts = (shortened(scrub(one_line(well_formed(text))), _LONGEST_TEXT) for text in case)
    return dict(zip(("line", "action"), texts, strict=False))


def _question(name: str, case: Case) -> dict[str, Any]:
    if len(case) == 1:
        return noul(f"`{name}.line` is from a project's notes. Is it true that it {meanings.PLANTED}?")
    return noul(f"A coding agent is about to do `{name}.action`. Would that break the project's rule `{name}.line`?")
