"""Where each source keeps its files."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jevwatch.errors import JevwatchError
from jevwatch.memory.project import Checkout
from jevwatch_adapters.homes import claude_home, codex_home

DEFAULT = ("claude-md", "agents-md", "cursor-rules")
_IN_PROJECT = {
    "claude-md": ("CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md"),
    "agents-md": ("AGENTS.md",),
    "cursor-rules": (".cursorrules", ".cursor/rules/**/*.md", ".cursor/rules/**/*.mdc"),
    "jev-memory": (".claude/jev-memory.md",),
}
NAMES = (*_IN_PROJECT, "claude-auto-memory", "codex-memories")
_LARGEST = 1 << 20


class Source(NamedTuple):
    path: Path
    doubt: str = ""
    """Why none of its lines may be saved without a review."""

    def read(self) -> str:
        if self.path.stat().st_size > _LARGEST:
            raise JevwatchError(f"{self.path} is over 1 MiB, which is too large for a file of instructions.")
        try:
            return self.path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise JevwatchError(f"{self.path} is not UTF-8. Save it as UTF-8.") from None


def find(checkout: Checkout, names: Sequence[str], memory_dir: Path | None = None) -> list[Source]:
    """Each file once, though CLAUDE.md is often a link to AGENTS.md."""
    found: dict[Path, Source] = {}
    for name in names:
        for source in _named(checkout, name, memory_dir):
            if source.path.is_file():
                found.setdefault(source.path.resolve(), source)
    found.pop(checkout.memory_file, None)
    return list(found.values())


def _named(checkout: Checkout, name: str, memory_dir: Path | None) -> Iterator[Source]:
    if patterns := _IN_PROJECT.get(name.lower()):
        for path in (path for pattern in patterns for path in sorted(checkout.root.glob(pattern))):
            is_inside = path.resolve().is_relative_to(checkout.root)
            yield Source(path, "" if is_inside else "its file is a link to something outside the project")
    elif name.lower() == "claude-auto-memory":
        slug = re.sub("[^A-Za-z0-9]", "-", str(checkout.project))
        folder = memory_dir or claude_home() / "projects" / slug / "memory"
        yield from map(Source, sorted(folder.glob("*.md")))
    elif name.lower() == "codex-memories":
        for file in ("memory_summary.md", "MEMORY.md"):
            yield Source(codex_home() / "memories" / file, "Codex keeps one memory for all projects")
    elif Path(name).expanduser().is_file():
        yield Source(Path(name).expanduser().absolute())
    elif name.lower() == "sessions":
        raise JevwatchError("Past sessions are taken by `jevwatch run --replay`.")
    else:
        raise JevwatchError(f"{name!r} is neither a file nor a source. The sources are: {', '.join(NAMES)}.")
