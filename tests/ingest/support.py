"""Log writers and a ledger for the tests of log reading."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pytest

from jevwatch.ingest import scan
from jevwatch.ingest.tailer import Tailer
from jevwatch_adapters import Turn

REPOSITORY = Path(__file__).parents[2]
FIXTURES = REPOSITORY / "fixtures" / "logs"
TS = "2026-11-02T09:14:07.120Z"


def line(record: dict[str, Any]) -> bytes:
    return json.dumps(record, separators=(",", ":"), ensure_ascii=False).encode() + b"\n"


def claude(kind: str, uuid: str, content: object, *, stop: str | None = None, **extra: object) -> bytes:
    """A conversation record, with its keys in the client's order."""
    if kind == "user":
        body = {"type": kind, "message": {"role": kind, "content": content}}
    else:
        body = {"message": {"id": f"msg-{uuid}", "role": kind, "content": content, "stop_reason": stop}, "type": kind}
    session = {"timestamp": TS, "cwd": "/shop", "sessionId": "s", "version": "2.1.358"}
    return line({"parentUuid": None, "isSidechain": False, **body, "uuid": uuid, **session, **extra})


def prompt(text: str, **extra: Any) -> bytes:
    return claude("user", extra.pop("uuid", f"u-{text[:20]}"), text, **extra)


def reply(text: str, stop: str | None = "end_turn", **extra: Any) -> bytes:
    return claude("assistant", f"a-{text[:20]}", [{"type": "text", "text": text}], stop=stop, **extra)


def tool_call(**extra: Any) -> bytes:
    return claude("assistant", os.urandom(8).hex(), [{"type": "tool_use", "id": "t"}], stop="tool_use", **extra)


def tool_result(output: str = "done", **extra: Any) -> bytes:
    result = {"tool_use_id": "t", "type": "tool_result", "content": output}
    return claude("user", os.urandom(8).hex(), [result], **extra)


def turn(text: str) -> bytes:
    return prompt(text) + reply(f"re {text}")


def codex(kind: str, ts: str = TS, /, **payload: object) -> bytes:
    return line({"timestamp": ts, "type": kind, "payload": payload})


def codex_meta(session: str = "s", ts: str = TS, **extra: object) -> bytes:
    return codex("session_meta", ts, id=session, cwd="/shop", **extra)


def codex_turn(text: str, ts: str = TS, during: bytes = b"") -> bytes:
    turn_id = text.ljust(36, "-")
    return (
        codex("event_msg", ts, type="task_started", turn_id=turn_id)
        + codex("event_msg", ts, type="user_message", message=text)
        + during
        + codex("event_msg", ts, type="agent_message", message=f"re {text}", phase="final_answer")
        + codex("event_msg", ts, type="task_complete", turn_id=turn_id, last_agent_message=f"re {text}")
    )


def pairs(turns: Iterable[Turn]) -> list[tuple[str, str]]:
    return [(each.user, each.assistant) for each in turns]


def answered(*texts: str) -> list[tuple[str, str]]:
    return [(text, f"re {text}") for text in texts]


def append(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(data)


class MemoryLedger:
    def __init__(self) -> None:
        self.stored: dict[str, bytes] = {}
        self.handed: list[tuple[str, Turn]] = []
        self.problems: list[str] = []
        self.details: list[str] = []
        self.full = False

    @property
    def turns(self) -> list[Turn]:
        """One for each id, as last amended by the log that first gave it."""
        owners: dict[str, str] = {}
        return list({each.id: each for log, each in self.handed if owners.setdefault(each.id, log) == log}.values())

    def positions(self) -> Iterable[tuple[str, bytes]]:
        return list(self.stored.items())

    def commit(self, log: str, position: bytes, turns: Sequence[Turn]) -> None:
        if self.full:
            raise OSError(28, "No space left on device")
        self.stored[log] = position
        self.handed += [(log, each) for each in turns]

    def drop(self, log: str) -> None:
        self.stored.pop(log, None)

    def report(self, log: str, problem: str, detail: str) -> None:
        self.problems.append(problem)
        self.details.append(detail)


class World:
    """A scratch home, with a tailer whose clock the test moves."""

    def __init__(self, home: Path, monkeypatch: pytest.MonkeyPatch) -> None:
        monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / ".claude"))
        monkeypatch.setenv("CODEX_HOME", str(home / ".codex"))
        self.home = home
        self.log = home / ".claude/projects/-shop/s.jsonl"
        self.rollout = home / ".codex/sessions/2026/11/02/rollout-s.jsonl"
        self.ledger = MemoryLedger()
        self.scan_problems: list[str] = []
        self.now = 0.0
        self.restart()

    def restart(self, since: float = 0) -> None:
        self.tailer = Tailer(self.ledger, since, clock=lambda: self.now)

    def run(self, after: float = 0) -> list[tuple[str, str]]:
        """Let time pass, read all that is ready, and give every handing-over so far."""
        self.now += after
        for _ in range(10_000):
            if not self.tailer.poll():
                return pairs(each for _, each in self.ledger.handed)
        raise AssertionError("The tailer never came to rest")

    def sweep(self) -> list[tuple[str, str]]:
        return self.run(after=1000)

    def settle(self) -> list[tuple[str, str]]:
        """Read everything and let open turns go idle."""
        self.sweep()
        return self.sweep()

    def scan(self, *paths: Path) -> list[Turn]:
        return list(scan.read_turns(scan.find_logs(paths), on_problem=self.scan_problems.append))

    def read(self, data: bytes, path: Path | None = None) -> list[Turn]:
        """The turns in `data`, on which the tailer and the scan must agree."""
        append(path or self.log, data)
        self.settle()
        turns = self.scan()
        assert self.ledger.turns == turns
        assert self.ledger.problems == [problem.partition(":")[0] for problem in self.scan_problems]
        return turns
