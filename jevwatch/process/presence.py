"""One daemon per user, held by a lock that dies with its process."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jevwatch import home
from jevwatch.errors import JevwatchError


class AlreadyRunningError(JevwatchError):
    pass


def _lock_path() -> Path:
    return home.state_dir() / "daemon.lock"


def is_running() -> bool:
    """Asked of the lock directly: importing filelock would take longer than the rest of `status`."""
    try:
        with _lock_path().open("rb") as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


@contextmanager
def claimed() -> Iterator[None]:
    from filelock import FileLock, Timeout

    home.private(home.state_dir())
    try:
        held = FileLock(_lock_path(), mode=0o600).acquire(timeout=0.5)  # Long enough to outwait `is_running`.
    except Timeout:
        raise AlreadyRunningError(
            "A jevwatch daemon is already running for this user. See `jevwatch status`."
        ) from None
    with held:
        yield
