"""What a service must be told so that its daemon sees what this shell sees."""

import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from jevwatch.config.settings import is_url
from jevwatch.errors import JevwatchError
from jevwatch.text import well_formed

# Keys and proxy addresses stay out: a unit is no place for a secret.
_FOLDERS = (
    "JEVWATCH_HOME",
    "XDG_STATE_HOME",
    "XDG_CONFIG_HOME",
    "XDG_CACHE_HOME",
    "HF_HOME",
    "CODEX_HOME",
    "CLAUDE_CONFIG_DIR",
)
# Without these, text meant for a gateway or a local server would go to the API's maker.
_ADDRESSES = ("TYPESAFE_BASE_URL", "OPENAI_BASE_URL", "ANTHROPIC_BASE_URL")
_PROGRAMS = ("claude", "codex", "node", "git")


def command() -> list[str]:
    """Links are not resolved: that would leave the virtual environment."""
    return [_text(sys.executable), "-P", "-m", "jevwatch", "run"]


def environment() -> dict[str, str]:
    folders = {name: str(Path(value).expanduser().absolute()) for name in _FOLDERS if (value := os.environ.get(name))}
    addresses = {
        name: value if is_url(value) else "not-carried"  # It may hold a password. No request goes to this one.
        for name in _ADDRESSES
        if (value := os.environ.get(name, "").strip())
    }
    return {name: _text(value) for name, value in {"PATH": _path(), **folders, **addresses}.items()}


@contextmanager
def seen_with(carried: Mapping[str, str]) -> Iterator[None]:
    """Look at things as a service with that environment would."""
    own = dict(os.environ)
    try:
        os.environ.clear()
        os.environ.update({"HOME": own.get("HOME", ""), **carried})
        yield
    finally:
        os.environ.clear()
        os.environ.update(own)


def is_this_home(carried: Mapping[str, str]) -> bool:
    """Whether a daemon with that environment has the same state as this process."""
    ours = environment()
    return carried.get("JEVWATCH_HOME") == ours.get("JEVWATCH_HOME") and (
        "JEVWATCH_HOME" in ours or carried.get("XDG_STATE_HOME") == ours.get("XDG_STATE_HOME")
    )


def _path() -> str:
    """Version managers put clients behind a link that ends with the shell, so its target is added."""
    real = [os.path.realpath(os.path.dirname(found)) for name in _PROGRAMS if (found := shutil.which(name))]
    folders = [*os.get_exec_path(), *real, "/usr/bin", "/bin"]
    return os.pathsep.join(dict.fromkeys(filter(os.path.isabs, folders)))


def _text(value: str) -> str:
    if not value.isprintable():
        raise JevwatchError(f"A service cannot be given {well_formed(value)!r}: it holds an unprintable character.")
    return value
