"""Which turns were decided, kept outside the database so that a rebuilt one does not decide them again.

One file a project, with one hash a turn and no text. A time would not do, as turns are not decided in the order sent.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from jevwatch import home
from jevwatch.text import digest


def folder() -> Path:
    return home.state_dir() / "decided"


def _path(project: Path) -> Path:
    return folder() / digest(str(project))


def _entry(turn_id: str) -> bytes:
    return f"{digest(turn_id)}\n".encode()


def add(project: Path, turn_id: str) -> None:
    home.private(folder())
    with open(_path(project), "ab", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(_entry(turn_id))


def among(project: Path, turn_ids: Iterable[str]) -> set[str]:
    """Those that were decided. Searched as bytes, so that a torn entry cannot spoil the next."""
    try:
        entries = _path(project).read_bytes()
    except FileNotFoundError:
        return set()
    return {turn_id for turn_id in turn_ids if _entry(turn_id) in entries}


def discard(project: Path) -> None:
    _path(project).unlink(missing_ok=True)
