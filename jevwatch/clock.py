"""Timestamps. All are UTC with milliseconds, as in JEVMEM.md, so they sort as text."""

import re
import time
from datetime import UTC, datetime

from jevwatch.errors import JevwatchError

_SECONDS = {"m": 60, "h": 3600, "d": 86400, "w": 604800}


def stamp(epoch: float | None = None) -> str:
    moment = datetime.fromtimestamp(time.time() if epoch is None else epoch, UTC)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def epoch(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


def local(timestamp: str) -> str:
    """For people: local time, to the minute."""
    return datetime.fromisoformat(timestamp).astimezone().strftime("%Y-%m-%d %H:%M")


def when(text: str) -> str:
    """An age such as `30d`, or a date or time, local unless it names a zone."""
    try:
        if age := re.fullmatch(r"(\d{1,9}) ?([mhdw])", text.strip().lower()):
            return stamp(max(0, time.time() - int(age[1]) * _SECONDS[age[2]]))
        return stamp(epoch(text.strip()))
    except (ValueError, OverflowError):
        raise JevwatchError(
            f"{text!r} is not a time. Give an age (90m, 12h, 30d, 2w) or a date (2026-11-02)."
        ) from None
