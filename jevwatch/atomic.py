"""Replace a file so that no reader, and no crash, sees half of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jevwatch import home
from jevwatch.errors import NotNowError
from jevwatch.text import digest


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep our other processes off `path`. The lock lives in the state folder, so that projects stay clean."""
    from filelock import FileLock, Timeout

    locks = home.private(home.private(home.state_dir()) / "locks")
    try:
        with FileLock(locks / digest(os.path.realpath(path)), timeout=10, poll_interval=0.005):
            yield
    except Timeout:
        raise NotNowError(f"Another jevwatch process is holding {path}.") from None


@contextmanager
def draft(path: Path, data: bytes, mode: int = 0o666) -> Iterator[Path]:
    """A synced file beside `path`, with its owner and mode, to be renamed over it. Hold the lock meanwhile."""
    temporary = path.with_name(f".{path.name}.jevwatch")
    temporary.unlink(missing_ok=True)  # Left by a crash, or planted as a link.
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            with suppress(FileNotFoundError, PermissionError):
                old = path.stat()
                os.fchmod(file.fileno(), old.st_mode & 0o777)
                os.fchown(file.fileno(), old.st_uid, old.st_gid)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


def write(path: Path, data: bytes, mode: int = 0o666) -> None:
    """A link is followed, not replaced: dotfiles are often linked in."""
    path = path.resolve()
    with draft(path, data, mode) as temporary:
        temporary.replace(path)
