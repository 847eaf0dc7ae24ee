"""Our entries in .gitattributes and in git's local exclude list."""

import os
import re
from pathlib import Path

from jevwatch import atomic
from jevwatch.errors import JevwatchError
from jevwatch.memory import git

_WIRING = b"# jevwatch: this names paths of this machine"


def _pattern(root: Path, path: Path) -> bytes:
    """A space would end an attribute's pattern, so it is matched by class."""
    return re.sub(rb"[\\*?[!#\"]", rb"\\\g<0>", os.fsencode(path.relative_to(root))).replace(b" ", b"[[:space:]]")


def _append(file: Path, entry: bytes, comment: bytes = b"") -> None:
    with atomic.locked(file):
        data = file.read_bytes() if file.exists() else b""
        if entry.split() not in (row.split() for row in data.splitlines()):
            newline = b"\r\n" if b"\r\n" in data else b"\n"
            entry = comment + newline + entry if comment else entry
            file.parent.mkdir(exist_ok=True)
            atomic.write(file, data + (newline if data and not data.endswith(b"\n") else b"") + entry + newline)


def merge_as_union(root: Path, path: Path) -> None:
    file = root / ".gitattributes"
    if file.is_symlink() or (file.exists() and not file.is_file()):
        raise JevwatchError(f"{file} is a symbolic link or a special file, which git ignores. Make it a plain file.")
    _append(file, _pattern(root, path) + b" merge=union")


def exclude(root: Path, path: Path) -> None:
    if common := git.common_dir(root):
        _append(common / "info/exclude", b"/" + _pattern(root, path))


def exclude_wiring(root: Path, path: Path) -> None:
    """Under a comment, by which `unexclude_wiring` tells it from the user's own entries."""
    if common := git.common_dir(root):
        _append(common / "info/exclude", b"/" + _pattern(root, path), _WIRING)


def unexclude_wiring(root: Path) -> None:
    if (common := git.common_dir(root)) and (file := common / "info/exclude").exists():
        with atomic.locked(file):
            if _WIRING in (data := file.read_bytes()):
                atomic.write(file, re.sub(re.escape(_WIRING) + rb"\r?\n(?:/.*\n?)?", b"", data))
