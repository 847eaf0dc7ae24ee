"""What a settings file held before we came to it, as far as `disable` could take that for ours."""

import json
from pathlib import Path
from typing import NamedTuple

from jevwatch import atomic, home
from jevwatch.assist.wiring import launchers
from jevwatch.assist.wiring.entries import MATCHERS
from jevwatch.assist.wiring.keys import at
from jevwatch.assist.wiring.settings_file import SettingsFile
from jevwatch.assist.wiring.targets import HOOKS, Target
from jevwatch.text import digest


class Receipt(NamedTuple):
    """No content is kept: settings hold keys."""

    had_empty_folder: bool
    had_empty_file: bool
    blank: str | None
    """The file's text, if that was only white space."""
    empty: list[list[str | int]]
    """The keys of the objects and lists that were there, and empty."""
    theirs: list[str]
    """Entries like ours that a teammate had committed, or the user had written."""


def _path(target: Target) -> Path:
    return home.state_dir() / "wiring" / digest(f"{target.path} {target.entries[0].name}")


def _survey(target: Target, file: SettingsFile) -> Receipt:
    data, folder = file.data, file.path.parent
    found = {entry.name: at(data, keys) for entry in target.entries if (keys := entry.find(data))}
    # An entry that names a path was written on this machine, by a jevwatch whose receipts are lost.
    is_ours = any("/jevwatch-" in text and launchers.THROUGH_GIT not in text for text in map(str, found.values()))
    empty: list[list[str | int]] = [[key] for key, value in data.items() if value in ({}, [])]
    empty += [["hooks", event] for event in MATCHERS if target.part == HOOKS and at(data, ("hooks", event)) == []]
    return Receipt(
        had_empty_folder=folder.is_dir() and not any(folder.iterdir()),
        had_empty_file=file.path.exists() and not data,
        blank=file.text if file.path.exists() and not file.text.strip() else None,
        empty=empty,
        theirs=[] if is_ours else list(found),
    )


def of(target: Target, file: SettingsFile) -> Receipt:
    """The one that we kept, or else the file as it stands."""
    try:
        return Receipt(*json.loads(_path(target).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return _survey(target, file)


def keep(target: Target, receipt: Receipt) -> None:
    home.private(_path(target).parent)
    atomic.write(_path(target), json.dumps(receipt).encode(), 0o600)


def discard(target: Target) -> None:
    _path(target).unlink(missing_ok=True)
