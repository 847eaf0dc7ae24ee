"""API keys. Each is a file of its own, so that config.toml can be shown and shared."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from jevwatch import atomic, home
from jevwatch.errors import JevwatchError

SERVICES = ("jev", "llm")
JEV_VARIABLE = "TYPESAFE_API_KEY"
_JEVMEM_LINE = re.compile(
    rf"""^[ \t]*(?:export[ \t]+)?{JEV_VARIABLE}[ \t]*=[ \t]*(?:"([^"$\n]+)"|'([^'\n]+)'|([^\s#$"']+)(?![^\s#]))""",
    re.MULTILINE,
)


class Key(NamedTuple):
    secret: str
    origin: str

    def __repr__(self) -> str:
        return f"the key from {self.origin}"


def path(service: str) -> Path:
    return home.config_dir() / f"{service}.key"


def _checked(key: Key) -> Key:
    if not re.fullmatch(r"[!-~]+", key.secret):
        raise JevwatchError(f"The key from {key.origin} is not one word of ASCII. Paste the key alone.")
    return key


def store(service: str, secret: str) -> None:
    if not secret.strip():
        raise JevwatchError("No key was given, so nothing was changed.")
    key = _checked(Key(secret.strip(), "the input"))
    home.private(home.config_dir())
    with atomic.locked(path(service)):
        atomic.write(path(service), f"{key.secret}\n".encode(), 0o600)
        path(service).chmod(0o600)  # A file that was there keeps its mode through the write.


def _read(file: Path) -> str:
    with suppress(FileNotFoundError, NotADirectoryError):
        return file.read_text(encoding="utf-8-sig", errors="replace")
    return ""


def _places(service: str, variable: str) -> Iterator[Key]:
    # The stored key goes first: it is the only one that can be changed under a running daemon.
    yield Key(_read(path(service)).strip(), str(path(service)))
    yield Key(os.environ.get(variable, "").strip(), f"${variable}")
    if service == "jev":
        jevmem = Path.home() / ".jevmem/env"
        for quotings in reversed(_JEVMEM_LINE.findall(_read(jevmem))):
            yield Key("".join(quotings).strip(), str(jevmem))


def find(service: str, variable: str) -> Key | None:
    return next((_checked(key) for key in _places(service, variable) if key.secret), None)
