"""One simple command, as the shell would run it."""

import glob
import os
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from jevwatch.text import well_formed

_MOST_MATCHES = 500
_NEEDS_QUOTES = re.compile(r"[\s;|&<>()]|^$")


@dataclass(slots=True)
class Command:
    words: list[str]
    cwd: Path
    lead: list[str] = field(default_factory=list)
    """What stood before the program and may matter to a rule: variables, `sudo`, `uv run`."""
    stdin: str | None = None
    """Where it is known: a heredoc, or what `echo` pipes in."""
    fed_by: "Command | None" = None
    outputs: list[tuple[str, bool]] = field(default_factory=list)
    """Each file that it is redirected to, and whether by appending."""

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2] if self.words else ""

    @property
    def arguments(self) -> list[str]:
        return self.words[1:]

    @property
    def text(self) -> str:
        return " ".join(map(_quoted, self.lead + self.words))

    @property
    def printed(self) -> str | None:
        """Its output, where that is plain from its words."""
        program, arguments = self.program, self.arguments
        if program == "echo":
            return _unescaped(" ".join(word for word in arguments if word not in ("-e", "-n", "-ne"))) + "\n"
        if program == "printf" and arguments:
            return _unescaped(arguments[0]) if len(arguments) == 1 else "\n".join(arguments[1:]) + "\n"
        if program == "tee" or (program == "cat" and not operands(arguments)):
            return self.stdin
        if program == "which":
            return " ".join(arguments)
        return {"pwd": str(self.cwd), "": "", ":": "", "true": ""}.get(program)

    def path(self, word: str) -> Path:
        return resolved(self.cwd, word)

    def paths(self, words: Iterable[str]) -> Iterator[Path]:
        """With globs expanded. One that matches nothing stays, as in the shell."""
        for path in map(self.path, words):
            matches = islice(glob.iglob(str(path)), _MOST_MATCHES) if re.search(r"[*?[]", str(path)) else ()
            yield from [Path(match) for match in matches] or [path]


def resolved(folder: Path, name: str) -> Path:
    """No system takes a longer name, or one with a NUL."""
    return Path(os.path.normpath(os.path.join(folder, os.path.expanduser(well_formed(name[:1024]).replace("\0", "")))))


def operands(arguments: Sequence[str], with_values: Collection[str] = ()) -> list[str]:
    """The arguments that are neither options nor the values of those in `with_values`."""
    found: list[str] = []
    words = iter(arguments)
    for word in words:
        if word == "--":
            found += words
        elif word in with_values or (re.fullmatch(r"-[A-Za-z]{2,4}", word) and f"-{word[-1]}" in with_values):
            next(words, None)
        elif not word.startswith("-"):
            found.append(word)
    return found


def has_flag(arguments: Sequence[str], letters: str, *names: str) -> bool:
    """Whether one of the short options is given, alone or in a bundle, or one of the long ones."""
    return any(
        word.partition("=")[0] in names
        or ((bundle := re.match(r"-([A-Za-z]{1,5})(?![A-Za-z])", word)) and not set(letters).isdisjoint(bundle[1]))
        for word in arguments
    )


def value_of(arguments: Sequence[str], *names: str) -> str | None:
    for place, word in enumerate(arguments):
        name, equals, value = word.partition("=")
        if name in names:
            return value if equals else next(iter(arguments[place + 1 :]), None)
    return None


def _quoted(word: str) -> str:
    """As a person would type it, which is what the judge has learned from. It is never run."""
    if not _NEEDS_QUOTES.search(word):
        return word
    return f"'{word}'" if '"' in word else f'"{word}"'


def _unescaped(text: str) -> str:
    return text.replace("\\n", "\n").replace("\\t", "\t")
