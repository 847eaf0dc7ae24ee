"""What was once on this branch and is no longer in the worktree."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from jevwatch.errors import JevwatchError
from jevwatch.memory import git

_SECONDS = 120
# A name that lives on only in prose or in a lock file has still left the code.
_CODE = (".", *(f":!*{end}" for end in (".md", ".mdc", ".rst", ".txt", ".lock", "-lock.*", ".min.js", ".map")))
_MANIFESTS = (
    "package.json composer.json pyproject.toml requirements*.txt requirements*.in requirements/*.txt Pipfile "
    "Cargo.toml go.mod Gemfile".split()
)
_DEPENDENCY = re.compile(
    r"""^[ \t]*"([@\w./-]+)"\s*:\s*"(?:[~^<>=*\d]|workspace:|latest)"""  # package.json
    r"""|["']([A-Za-z][\w.-]*)(?:\[[\w,-]*\])?\s*(?:[<>=~!]=[^"']*|[<>]\d[^"']*)?["']\s*(?:[,\]]|$)"""  # Lists, gems
    r"""|^([A-Za-z][\w.-]*)(?:\[[\w,-]*\])?\s*(?:[<>=~!]=|=\s*(?:\{|"[~^<>=*\d])|$)"""  # requirements.txt, Cargo.toml
    r"""|(?<![\w.-])([\w.-]++)(?:/v\d+)? v\d""",  # go.mod
    re.MULTILINE,
)


def _ask(root: Path, *arguments: str) -> str:
    """A failure must not read as "nothing found", which would mark or clear every line."""
    output = git.run(root, *arguments, timeout=_SECONDS, fine=(0, 1))
    if output is None:
        raise JevwatchError(f"`git {arguments[0]}` failed in {root}, or took over {_SECONDS} seconds.")
    return os.fsdecode(output)


def _names(paths: Iterable[str]) -> set[str]:
    """Each way to name the files and their folders: `src/db/x.py`, `db/x.py`, `x.py`, `db/` and so on."""
    names = set()
    for path in paths:
        parts = path.split("/")
        for end in range(1, len(parts) + 1):
            names |= {"/".join(parts[start:end]) + "/" * (end < len(parts)) for start in range(end)}
    return names


def _removed_lines(root: Path, pathspecs: Iterable[str], *filters: str) -> str:
    options = "-p", "-U0", "--no-color", "--no-ext-diff", "--no-textconv", *filters, "HEAD", "--", *pathspecs
    patch = _ask(root, "log", "--format=", *options) + _ask(root, "diff", *options)
    return "\n".join(
        row[1:].rstrip() for row in patch.split("\n") if row.startswith("-") and not row.startswith("--- ")
    )


def _files(root: Path, *pathspecs: str) -> list[str]:
    listed = _ask(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *pathspecs)
    return [path for path in listed.split("\0") if path and os.path.lexists(root / path)]


def paths(root: Path) -> set[str]:
    """The names that no longer fit any file or folder. One that is only ignored now has not left."""
    options = "-z", "--name-only", "--no-renames", "--relative", "--diff-filter=D", "HEAD", "--", "."
    deleted = set((_ask(root, "log", "--format=", *options) + _ask(root, "diff", *options)).split("\0")) - {""}
    ignored = [path for path in deleted if os.path.lexists(root / path)]
    return _names(deleted) - _names([*_files(root), *ignored])


def symbols(root: Path, names: Collection[str]) -> set[str]:
    """Those of `names`, which are identifiers, that the code had and has no more."""
    if not names:
        return set()
    patterns = [argument for name in names for argument in ("-e", name)]
    options = "--untracked", "-IhowF", "--no-color", "--no-line-number", "--no-column"
    absent = set(names) - set(_ask(root, "grep", *options, *patterns, "--", *_CODE).split())
    if not absent:
        return set()
    return absent & set(re.findall(r"\w+", _removed_lines(root, _CODE, "-G" + "|".join(absent))))


def packages(root: Path) -> set[str]:
    """In lower case. One whose name is part of what a manifest still says stays: `redis` gave way to `ioredis`."""
    pathspecs = [f":(glob)**/{name}" for name in _MANIFESTS]
    now = " ".join(
        (root / path).read_text(errors="replace") for path in _files(root, *pathspecs) if (root / path).is_file()
    ).lower()
    once = {"".join(groups).lower() for groups in _DEPENDENCY.findall(_removed_lines(root, pathspecs))}
    return {name for name in once if name not in now}
