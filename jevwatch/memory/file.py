"""Read and change JEVMEM.md on disk, beside editors, git and our own other processes."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, TypeVar

from jevwatch import atomic
from jevwatch.errors import NotNowError
from jevwatch.memory.document import Document

LARGEST = 16 << 20
T = TypeVar("T")
_FILES_KEPT = 32
_last_read: dict[Path, tuple[bytes, Document]] = {}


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
        with path.open("rb") as file:
            return _content(path, file)
    except FileNotFoundError:
        return b""


def read(path: Path) -> Document:
    """The file as it is now. The result is shared, and is the same object until the file changes: do not edit it."""
    data, last = _bytes(path), _last_read.get(path)
    if not last or last[0] != data:
        if len(_last_read) > _FILES_KEPT:
            _last_read.clear()
        last = _last_read[path] = data, Document(data)
    return last[1]


def check_whole(path: Path, document: Document) -> None:
    if document.conflict_at:
        raise NotNowError(f"{path} has a merge conflict marker on line {document.conflict_at}. Resolve it to go on.")


def edit(path: Path, change: Callable[[Document], T]) -> T:
    """Apply `change` atomically. Editors take no lock, so it is applied again if one saves meanwhile."""
    with atomic.locked(path):
        rescued = None
        for _ in range(20):
            # Opening for writing respects a file made read-only, which a rename would not.
            with path.open("a+b") as old:
                seen = _content(path, old)
                document = Document(seen if rescued is None else rescued)
                check_whole(path, document)
                result = change(document)
                if (data := document.to_bytes()) == seen:
                    return result
                with atomic.draft(path, data) as draft:
                    if _bytes(path) != seen:
                        rescued = None
                        continue
                    draft.replace(path)
                # A write that slipped in between the check and the rename went to the old file, which we still hold.
                if (rescued := _content(path, old)) == seen:
                    return result
        raise NotNowError(f"{path} keeps changing while we write it.")
