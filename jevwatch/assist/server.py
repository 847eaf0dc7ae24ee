"""The daemon's end of the relay: a client's name, a newline and its payload in; a line of JSON, or nothing, out."""

import contextlib
import socket
import sqlite3
import threading
from collections.abc import Iterator

import orjson
import structlog

from jevwatch import home
from jevwatch.assist import hooks, ping
from jevwatch.assist.library import Library
from jevwatch.assist.relay import DEADLINE, STALLED
from jevwatch.errors import JevwatchError
from jevwatch.scrub import scrub
from jevwatch.store.db import Db, connect, is_damage, mend
from jevwatch.text import printable

LARGEST_REQUEST = 32 << 20
THREADS = 3

logger = structlog.get_logger()


class _Server:
    def __init__(self) -> None:
        self.library = Library()
        self._identity = ping.reply()
        self._own = threading.local()
        self.asked = threading.Event()

    def _db(self) -> Db:
        if not hasattr(self._own, "db"):
            self._own.db = connect()
            self._own.db.execute("PRAGMA busy_timeout = 100")  # A hook would rather go unrecorded than wait.
        db: Db = self._own.db
        return db

    def accept(self, listener: socket.socket, stopping: threading.Event) -> None:
        while not stopping.is_set():
            with contextlib.suppress(OSError), listener.accept()[0] as link:
                link.settimeout(DEADLINE)
                with link.makefile("rb") as incoming:
                    client, payload = incoming.readline(100), incoming.read(LARGEST_REQUEST)
                if payload:
                    link.sendall(self._answer(client.decode(errors="replace").strip(), payload))
            self.asked.set()

    def keep_warm(self, stopping: threading.Event) -> None:
        self.library.open_all()
        while not stopping.is_set():
            # A hook that meets the same trouble reports it.
            with contextlib.suppress(JevwatchError, OSError, sqlite3.Error):
                self.library.warm(stopping.is_set)
            self.asked.wait()
            self.asked.clear()

    def _answer(self, client: str, payload: bytes) -> bytes:
        if client == ping.CLIENT:
            return self._identity
        try:
            output = hooks.answer(self._db(), self.library, client, payload)
        except Exception as error:
            reason = scrub(f"{type(error).__name__}: {error}")[:300]
            logger.error("a hook failed", error=reason)
            if is_damage(error):
                with contextlib.suppress(JevwatchError, OSError, sqlite3.Error):
                    mend()
            output = {"systemMessage": f"jevwatch could not answer ({printable(reason)}). See `jevwatch doctor`."}
        return orjson.dumps(output, option=orjson.OPT_APPEND_NEWLINE) if output else b""


@contextlib.contextmanager
def listening() -> Iterator[None]:
    """Enter before starting other threads: binding changes the working directory for a moment."""
    folder = home.private(home.state_dir())
    server, stopping = _Server(), threading.Event()
    with contextlib.suppress(FileNotFoundError):
        server.library.missed_start.update((folder / "told").read_text(errors="replace").split())
    for name in ("daemon.sock", "told", STALLED):
        (folder / name).unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        with contextlib.chdir(folder):  # The full path may be too long for a socket.
            listener.bind("daemon.sock")
        (folder / "daemon.sock").chmod(0o600)
        listener.listen(128)
        for _ in range(THREADS):
            threading.Thread(target=server.accept, args=(listener, stopping), name="hook", daemon=True).start()
        warming = threading.Thread(target=server.keep_warm, args=(stopping,), name="warm", daemon=True)
        warming.start()
        try:
            yield
        finally:
            stopping.set()
            server.asked.set()
            (folder / "daemon.sock").unlink(missing_ok=True)
            warming.join(5)  # Python must not shut down while a thread is inside the model.
