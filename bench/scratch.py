"""A throwaway HOME with an enabled project, and the ways to run the installed product in it."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bench import texts
from jevwatch.engine.model import files

JEVWATCH = str(Path(sysconfig.get_path("scripts"), "jevwatch"))
Command = Sequence[str | Path]


class BenchError(Exception):
    """The product did not do the job, so its time would mean nothing."""


def expect(holds: object, what: str) -> None:
    if not holds:
        raise BenchError(f"expected {what}")


def wait_for(condition: Callable[[], object], what: str, seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        expect(time.monotonic() < deadline, what)
        time.sleep(0.25)


def helper(name: str, *arguments: str | Path) -> Command:
    """The command for one of the scripts in bench/probes."""
    return [sys.executable, "-P", Path(__file__).parent / "probes" / f"{name}.py", *arguments]


class Scratch:
    """Only PATH and the downloaded base model come from outside."""

    def __init__(self, lines: int = 0) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self.home = Path(self._folder.name).resolve()
        self.project = self.home / "shop"
        self.state = self.home / ".local/state/jevwatch"
        self.memory_file = self.project / "JEVMEM.md"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "LANG": "C.UTF-8"}
        self.env["XDG_CACHE_HOME"] = str(files.backbone_dir().parent.parent)
        for folder in (self.project, self.home / ".claude/projects", self.home / ".codex/sessions"):
            folder.mkdir(parents=True)
        self.memory_file.write_text(texts.memory_file(lines), encoding="utf-8")
        self.run(["git", "init", "-q"])
        self.run([JEVWATCH, "enable"])

    def __enter__(self) -> "Scratch":
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def start(self, command: Command, **streams: Any) -> subprocess.Popen[bytes]:
        return subprocess.Popen(command, cwd=self.project, env=self.env, **streams)

    def run(self, command: Command, stdin: bytes = b"", *, keep_output: bool = True) -> bytes:
        stdout = subprocess.PIPE if keep_output else subprocess.DEVNULL
        done = subprocess.run(
            command, input=stdin, stdout=stdout, stderr=subprocess.PIPE, cwd=self.project, env=self.env
        )
        expect(not done.returncode, f"`{' '.join(map(str, command[:4]))}` to succeed: {done.stderr.decode()[-500:]}")
        return done.stdout

    def json(self, *arguments: str, stdin: bytes = b"") -> list[Any]:
        return [json.loads(row) for row in self.run([JEVWATCH, *arguments, "--json"], stdin).splitlines()]

    def turns(self) -> dict[str, int]:
        return dict(self.json("status")[0]["turns"])

    def hook(self, event: str) -> Command:
        """As Claude Code runs it."""
        settings = json.loads((self.project / ".claude/settings.local.json").read_bytes())
        return [shutil.which("sh") or "sh", "-c", settings["hooks"][event][0]["hooks"][0]["command"]]

    def payload(self, event: str, **fields: object) -> bytes:
        return json.dumps({"session_id": "s", "cwd": str(self.project), "hook_event_name": event} | fields).encode()

    def mcp_server(self) -> Command:
        server = json.loads((self.project / ".mcp.json").read_bytes())["mcpServers"]["jevwatch"]
        return [server["command"], *server["args"]]

    @contextmanager
    def daemon(self, *arguments: str) -> Iterator[int]:
        """Its process id, once it listens."""
        socket = self.state / "daemon.sock"
        with self.start([JEVWATCH, "run", *arguments], stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as daemon:
            try:
                wait_for(lambda: socket.exists() or daemon.poll() is not None, "the daemon to listen")
                expect(daemon.poll() is None, "the daemon to stay up")
                yield daemon.pid
            finally:
                daemon.terminate()
