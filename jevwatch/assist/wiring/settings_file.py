"""One settings file of a client, edited in memory and written back only if it changed."""

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jevwatch import atomic
from jevwatch.assist.wiring import json_text, toml_text
from jevwatch.assist.wiring.keys import Keys
from jevwatch.assist.wiring.targets import Target
from jevwatch.errors import JevwatchError
from jevwatch.memory import git

LARGEST = 64 << 20


class LeadsOutsideError(JevwatchError):
    pass


def _real_path(target: Target) -> Path:
    """Links arrive by git, so one may not take our write out of the working tree."""
    path = Path(os.path.realpath(target.path))
    if target.root and (not path.is_relative_to(target.root) or ".git" in path.relative_to(target.root).parts):
        raise LeadsOutsideError(f"{target.path} leads out of the project, to {path}, so it was left alone.")
    return path


class SettingsFile:
    def __init__(self, target: Target) -> None:
        self.path, self._root = _real_path(target), target.root
        self._format = toml_text if target.path.suffix == ".toml" else json_text
        if self.path.exists() and (not self.path.is_file() or self.path.stat().st_size > LARGEST):
            raise ValueError(f"it is not a plain file of at most {LARGEST >> 20} MiB")
        self._found = self.path.read_bytes() if self.path.exists() else b""
        self._bom = codecs.BOM_UTF8 if self._found.startswith(codecs.BOM_UTF8) else b""
        self._newline = "\r\n" if self._found.count(b"\r\n") == self._found.count(b"\n") > 0 else "\n"
        self.text = self._found.decode("utf-8-sig").replace(self._newline, "\n")

    @property
    def data(self) -> Any:
        return self._format.parse(self.text)

    @property
    def is_shared(self) -> bool:
        """Whether git tracks it, or would on the next `git add`."""
        if not self._root or not git.git_dir(self._root):
            return False
        return git.run(self._root, "check-ignore", "-q", "--", str(self.path)) is None

    def put(self, keys: Keys, value: Any) -> None:
        self.text = self._format.put(self.text, keys, value)

    def drop(self, keys: Keys) -> None:
        self.text = self._format.drop(self.text, keys)

    def save(self) -> None:
        data = self._bom + self.text.replace("\n", self._newline).encode()
        if data == self._found:
            return
        if self.path.exists() and not os.access(self.path, os.W_OK):  # A rename would not respect that.
            raise ValueError("it is read-only")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        atomic.write(self.path, data)


@contextmanager
def opened(target: Target) -> Iterator[SettingsFile]:
    """Whatever goes wrong inside is put in words that name the file."""
    try:
        yield SettingsFile(target)
    except (ValueError, RecursionError, OSError) as error:
        raise JevwatchError(f"{target.path} was left as it is: {error}.") from None
