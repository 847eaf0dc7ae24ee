"""Logs as files on disk, plain or compressed.

Paths are strings here: `Path` objects would triple the cost of a sweep.
"""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, Protocol

SUFFIX = ".jsonl"
COMPRESSED = ".zst"
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class Stamp(NamedTuple):
    """What `stat` says of a file. While it stays the same, the file is taken as unchanged."""

    size: int
    mtime_ns: int
    ctime_ns: int
    inode: int
    compressed: bool

    @property
    def mtime(self) -> float:
        return self.mtime_ns / 1e9


def log_name(path: str) -> str:
    """The part of a path that survives moves and compression."""
    return os.path.basename(path).removesuffix(COMPRESSED).removesuffix(SUFFIX)


def storable(text: str) -> str:
    """Text that can be stored or shown, though a path in it is not valid UTF-8."""
    return text.encode(errors="backslashreplace").decode()


def stamp(path: str) -> Stamp | None:
    """Look at `path`, or else at its compressed form. None if neither is a regular file."""
    for compressed in (False, True):
        try:
            found = os.stat(path + COMPRESSED if compressed else path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        if stat.S_ISREG(found.st_mode):
            return Stamp(found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino, compressed)
    return None


def exists(path: str) -> bool:
    """Whether the log is there in either form. One that is out of reach is not gone."""
    try:
        return stamp(path) is not None
    except OSError:
        return True


def walk(root: str, depth: int, on_error: Callable[[str, OSError], None], *, links: bool = True) -> Iterator[str]:
    """Each log under `root` once, by the path of its plain form. Following `links` is safe only at a small depth."""
    try:
        with os.scandir(root) as scan:
            entries = list(scan)
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        on_error(root, error)
        return
    logs: dict[str, None] = {}
    for entry in entries:
        if entry.name.endswith((SUFFIX, SUFFIX + COMPRESSED)):
            logs[entry.path.removesuffix(COMPRESSED)] = None
        elif depth > 0 and (entry.is_dir(follow_symlinks=False) or (links and entry.is_symlink())):
            yield from walk(entry.path, depth - 1, on_error, links=links)
    yield from logs


class Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...

    def seek(self, offset: int, /) -> object: ...


@contextmanager
def open_log(path: str) -> Iterator[Stream]:
    """Open a log for its plain bytes. Every failure to read it is an `OSError`."""
    with open(path, "rb", buffering=0) as file:
        if os.pread(file.fileno(), len(_ZSTD_MAGIC), 0) == _ZSTD_MAGIC:
            from jevwatch.ingest.zstd import ZstdStream

            yield ZstdStream(file)
        else:
            yield file
