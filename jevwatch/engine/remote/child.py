"""Run a client's command: one at a time, in an empty folder, leaving no process behind."""

import os
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from jevwatch import home
from jevwatch.engine.remote.service import needs_the_user
from jevwatch.errors import EngineDownError

_LARGEST_OUTPUT = 1 << 20
_running: set[subprocess.Popen[bytes]] = set()


def _end(child: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    child.wait()


def abandon() -> None:
    """For a process about to exit: end the client, and with it the thread that waits for its answer."""
    for child in list(_running):
        _running.discard(child)
        _end(child)


@contextmanager
def workplace() -> Iterator[Path]:
    """The lock is shared with our other processes, such as a `decide` beside the daemon."""
    from filelock import FileLock

    with FileLock(home.private(home.state_dir()) / "agent.lock", mode=0o600), TemporaryDirectory("-jevwatch") as folder:
        yield Path(folder)


def run(
    command: Sequence[str], stdin: str, folder: Path, seconds: float, env: Mapping[str, str] | None = None
) -> tuple[str, str]:
    """What it printed on stdout and stderr. They are files, since a grandchild could hold a pipe open for ever."""
    name = Path(command[0]).name
    with TemporaryFile() as out, TemporaryFile() as err:
        try:
            child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=err,
                cwd=folder,
                env={**os.environ, "PWD": str(folder), **(env or {})},
                start_new_session=True,
            )
        except OSError as error:
            raise needs_the_user(f"`{name}` cannot be started: {error}.") from None
        _running.add(child)
        try:
            child.communicate(stdin.encode(), timeout=seconds)
            if child not in _running:
                raise SystemExit  # Not an error, which would hold the queue at the next start.
        except subprocess.TimeoutExpired:
            raise EngineDownError(f"`{name}` gave no answer in {seconds:g} seconds. Turns wait.") from None
        finally:
            _running.discard(child)
            _end(child)
        out.seek(0)
        err.seek(0)
        return out.read(8 * _LARGEST_OUTPUT).decode(errors="replace"), err.read(_LARGEST_OUTPUT).decode(
            errors="replace"
        )
