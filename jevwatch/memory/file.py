"""Read and change JEVMEM.md on disk, beside editors, git and our own other processes."""

import fcntl
import os
import signal
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple, TypeVar

from jevwatch import atomic
from jevwatch.errors import NotNowError
from jevwatch.memory.document import Document

LARGEST = 16 << 20
T = TypeVar("T")
_FILES_KEPT = 32
_WRITER_SECONDS = 1.0
_last_read: dict[Path, tuple[bytes, Document]] = {}


def _plain(name: str, flags: int) -> int:
    """An opener for plain files only: opening a named pipe would wait for its other end."""
    with suppress(FileNotFoundError):
        if not stat.S_ISREG(os.stat(name).st_mode):
            raise NotNowError(f"{name} is not a plain file.")
    return os.open(name, flags, 0o666)


def _outwait_writers(file: BinaryIO) -> None:
    """Give a program that has the file open for writing a moment to finish. Only Linux can tell, by a lease."""
    if sys.platform != "linux":
        return
    deadline = time.monotonic() + _WRITER_SECONDS
    with suppress(OSError):  # Not every file system grants leases, and none on another user's file.
        while time.monotonic() < deadline:
            with suppress(BlockingIOError):
                fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)  # A lease that is broken sends SIGIO, which kills.
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_UNLCK)
                return
            time.sleep(0.002)


def _content(path: Path, file: BinaryIO) -> bytes:
    file.seek(0)
    if os.fstat(file.fileno()).st_size > LARGEST:
        raise NotNowError(f"{path} is over the limit of {LARGEST >> 20} MiB.")
    data = file.read()
    if b"\0" in data:
        raise NotNowError(f"{path} holds NUL bytes: it is damaged or was saved as UTF-16. Save it as UTF-8.")
    return data


def _bytes(path: Path) -> bytes:
    try:
        with open(path, "rb", opener=_plain) as file:
            return _content(path, file)
    except FileNotFoundError:
        return b""


def read(path: Path) -> Document:
    """The file as it is now. The result is shared, and is the same object until the file changes: do not edit it."""
    data, last = _bytes(path), _last_read.get(path)
    if not last or last[0] != data:
        if len(_last_read) > _FILES_KEPT:
            _last_read.clear()
        last = _last_read[path] = data, Document(data, last[1] if last else None)
    return last[1]


def check_whole(path: Path, document: Document) -> None:
    if document.conflict_at:
        raise NotNowError(f"{path} has a merge conflict marker on line {document.conflict_at}. Resolve it to go on.")


class _Slip(NamedTuple):
    """Another program's write to a file that we had just replaced."""

    before: bytes
    theirs: bytes
    ours: bytes

    def onto(self, current: bytes) -> bytes:
        """An append is carried over. A whole save wins, unless there has been another since."""
        if self.theirs.startswith(self.before):
            return current + self.theirs[len(self.before) :]
        return self.theirs if current == self.ours else current


def edit(path: Path, change: Callable[[Document], T]) -> T:
    """Apply `change` atomically. Editors take no lock, so it is applied again if one saves meanwhile."""
    with atomic.locked(path):
        slip = None
        for _ in range(20):
            # Opening for writing respects a file made read-only, which a rename would not.
            open(path, "ab", opener=_plain).close()
            with path.open("rb") as old:
                _outwait_writers(old)
                seen = _content(path, old)
                document = Document(slip.onto(seen) if slip else seen, _last_read.get(path, (b"", None))[1])
                check_whole(path, document)
                result = change(document)
                if (data := document.to_bytes()) == seen:
                    return result
                with atomic.draft(path, data) as draft:
                    if _bytes(path) != seen:
                        continue
                    draft.replace(path)
                # A write that slipped in between the check and the rename went to the old file, which we still hold.
                _outwait_writers(old)
                if (theirs := _content(path, old)) == seen:
                    return result
                slip = _Slip(seen, theirs, data)
        raise NotNowError(f"{path} keeps changing while we write it.")
