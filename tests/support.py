"""Drive jevwatch as a user does: real logs, a real repository, the real commands."""

import contextlib
import json
import os
import subprocess
import sys
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner

from jevwatch import clock, home
from jevwatch.assist import hooks, relay
from jevwatch.assist.library import Library
from jevwatch.cli import main
from jevwatch.engine.protocol import Fact, Judgement
from jevwatch.notebook import Notebook

JEVWATCH = [sys.executable, "-m", "jevwatch"]


def claude_records(cwd, user, assistant, ts=None, session="session"):
    """One finished turn, as Claude Code logs it."""
    common = {"sessionId": session, "cwd": str(cwd), "timestamp": ts or clock.stamp(), "isSidechain": False}
    reply = {"id": str(uuid.uuid4()), "role": "assistant", "stop_reason": "end_turn"}
    records = [
        {"type": "user", "message": {"role": "user", "content": user}},
        {"type": "assistant", "message": reply | {"content": [{"type": "text", "text": assistant}]}},
    ]
    return "".join(json.dumps(record | common | {"uuid": str(uuid.uuid4())}) + "\n" for record in records)


def stored_bytes():
    return b"".join(path.read_bytes() for path in home.state_dir().rglob("*") if path.is_file())


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


@dataclass
class Project:
    root: Path

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True)
        project = cls(root.resolve())
        project.git("init", "-q")
        project.git("commit", "-qm", "Start", "--allow-empty")
        return project

    @property
    def file(self):
        return self.root / "JEVMEM.md"

    @property
    def notebook(self):
        return Notebook.around(self.root)

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())

    def git(self, *arguments, check=True):
        return subprocess.run(["git", *arguments], cwd=self.root, check=check, capture_output=True, text=True).stdout

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-qm", "Work")

    def cli(self, *arguments, stdin=None, status=0):
        with contextlib.chdir(self.root):
            result = CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments, **options):
        return [json.loads(row) for row in self.cli(*arguments, "--json", **options).stdout.splitlines()]

    def add(self, kind, text):
        return self.cli("add", kind, text).stdout.split()[0]

    def texts(self):
        return [row["text"] for row in self.json("list")]

    def turns(self):
        return self.json("status")[0]["turns"]

    def say(self, user, assistant="Noted.", ts=None, session="session", cwd=None):
        """Append a turn to a Claude Code log in the scratch HOME."""
        log = Path.home() / ".claude/projects/-shop" / f"{session}.jsonl"
        log.parent.mkdir(parents=True, exist_ok=True)
        with log.open("a") as file:
            file.write(claude_records(cwd or self.root, user, assistant, ts, session))
        return log

    def _payload(self, event, fields):
        return json.dumps({"session_id": "session", "cwd": str(self.root), "hook_event_name": event} | fields).encode()

    def answer(self, event, library=None, **fields):
        """What the daemon would answer to a hook call, as text, worked out in this process."""
        return json.dumps(hooks.answer(self.notebook.db, library or Library(), "claude", self._payload(event, fields)))

    def hook(self, event, client="claude", **fields):
        """What the relay prints for a hook call."""
        command = [sys.executable, "-I", "-S", relay.__file__, str(home.state_dir()), client]
        printed = subprocess.run(command, input=self._payload(event, fields), capture_output=True, check=True).stdout
        return json.loads(printed) if printed else {}


@contextlib.contextmanager
def running_daemon(*arguments):
    socket = home.state_dir() / "daemon.sock"
    socket.unlink(missing_ok=True)
    with subprocess.Popen([*JEVWATCH, "run", *arguments], env=os.environ) as daemon:
        try:
            wait_for(socket.exists)
            yield daemon
        finally:
            daemon.terminate()


class ScriptedEngine:
    """Saves the typed text of each turn that starts with a kind and a colon. `old => new` reverses the line `old`."""

    batch = 8

    def __init__(self):
        self.judged = []
        self.errors = {}

    def look_ahead(self, turns, existing):
        pass

    def judge(self, turn, existing):
        self.judged.append(turn.user)
        if turn.user in self.errors:
            raise self.errors[turn.user]
        kind, colon, text = turn.user.partition(": ")
        if not colon:
            return Judgement(0, [], "scripted")
        old, _, text = text.rpartition(" => ")
        reverses = next(((line.id, 1.0) for line in existing if line.text == old), None)
        return Judgement(1, [Fact(kind, text, 1, "user", reverses=reverses)], "scripted")
