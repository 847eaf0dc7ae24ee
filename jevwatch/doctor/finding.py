"""What a check reports."""

from collections.abc import Iterator
from typing import Literal, NamedTuple


class Finding(NamedTuple):
    level: Literal["ok", "warn", "fail"]
    """A failure means that something the user counts on is not happening."""
    text: str
    fix: str = ""


Findings = Iterator[Finding]
