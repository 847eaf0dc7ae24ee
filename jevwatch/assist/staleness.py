"""Find the lines that name a file, symbol or dependency which was once in the repository and has left it."""

import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from jevwatch.assist import mentions
from jevwatch.assist.mentions import Mention
from jevwatch.errors import JevwatchError
from jevwatch.memory import departed, git
from jevwatch.memory.line import Memory
from jevwatch.notebook import Notebook

_MARK = "0.00"
"""The file's format wants the probability that the line still holds."""
_IDENTIFIER = re.compile(r"[A-Za-z_]\w{3,}", re.ASCII)


class Stale(NamedTuple):
    memory: Memory
    missing: list[str]


def audit(notebook: Notebook, apply: bool) -> list[Stale]:
    """With `apply`, mark the stale lines and clear the mark of every other live line."""
    root = notebook.checkout.keeper
    if git.run(root, "rev-parse", "--verify", "HEAD") is None:
        raise JevwatchError(f"{root} has no git history, so there is no telling what has left it.")
    if apply:
        notebook.check_writable()
    named = {memory: list(mentions.of(memory)) for memory in notebook.memories() if memory.live}
    if not named:
        return []
    paths, packages = departed.paths(root), departed.packages(root)
    symbols = departed.symbols(root, {name for each in named.values() for one in each for name in _symbols(one)})
    found = {
        memory: list(dict.fromkeys(name for one in each for name in _missing(one, paths, symbols, packages)))
        for memory, each in named.items()
    }
    if apply:
        _mark(notebook, found)
    return [Stale(memory, missing) for memory, missing in found.items() if missing]


def _symbols(mention: Mention) -> list[str]:
    """Of `Cart.total_price`, both parts. A path, or a file's name with its short extension, has none."""
    parts = mention.name.split(".")
    is_symbol = mention.may_be_symbol and all(map(str.isidentifier, parts)) and len(parts[-1]) > 3
    return [part for part in parts if is_symbol and _IDENTIFIER.fullmatch(part)]


def _missing(mention: Mention, paths: Set[str], symbols: Set[str], packages: Set[str]) -> Iterator[str]:
    path = mention.name.removeprefix("./")
    is_path = "/" in path or "." in path or path.endswith("file")  # A plain word is no path, but Dockerfile is.
    is_package = mention.may_be_package and mention.name.lower().removesuffix(".js") in packages
    if is_package or (is_path and (path in paths or f"{path}/" in paths)):
        yield mention.name
    else:
        yield from (name for name in _symbols(mention) if name in symbols)


def _mark(notebook: Notebook, found: dict[Memory, list[str]]) -> None:
    # A shallow clone does not know what left before it begins, so it may not undo a teammate's marks.
    may_clear = git.run(notebook.checkout.keeper, "rev-parse", "--is-shallow-repository") != b"true\n"
    for memory, missing in found.items():
        if missing and not memory.stale:
            notebook.mark(memory.id, lambda line: line._replace(stale=_MARK), "marked stale")
        elif memory.stale and not missing and may_clear:
            notebook.mark(memory.id, lambda line: line._replace(stale=""), "no longer stale")
