"""The tailer against a model: whatever happens to the files, each finished turn arrives, unaltered."""

import os
import shutil
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import pytest
import zstandard
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from jevwatch.ingest import agenda, follower, lines
from tests.ingest.support import World, codex, codex_meta, codex_turn

logs = st.integers(0, 3)


@dataclass
class ModelLog:
    path: Path
    texts: list[str] = field(default_factory=list)
    written: int = 0
    compressed: bool = False

    def content(self, turns: int | None = None) -> bytes:
        output = codex("response_item", type="function_call_output", output="x" * 300)
        return codex_meta(self.path.stem) + b"".join(codex_turn(text, during=output) for text in self.texts[:turns])

    def finished(self) -> list[str]:
        return [text for index, text in enumerate(self.texts) if len(self.content(index + 1)) - 1 <= self.written]


class Tailing(RuleBasedStateMachine):
    def __init__(self) -> None:
        super().__init__()
        self.patch = pytest.MonkeyPatch()
        self.world = World(Path(tempfile.mkdtemp()), self.patch)
        self.logs = [ModelLog(self.world.rollout.with_name(f"{number}.jsonl")) for number in range(4)]
        self.sent = self.ticks = 0
        self.rewritten = False

    @initialize(chunk=st.sampled_from([64, 700, 1 << 18]), allowance=st.sampled_from([200, 1 << 20]))
    def limits(self, chunk: int, allowance: int) -> None:
        self.patch.setattr(lines, "CHUNK", chunk)
        self.patch.setattr(follower, "ALLOWANCE", allowance)
        self.patch.setattr(agenda, "_READERS", 2)

    def save(self, log: ModelLog) -> None:
        self.remove(log)
        data = log.content()[: log.written]
        path = Path(f"{log.path}.zst") if log.compressed else log.path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(zstandard.compress(data) if log.compressed else data)
        self.ticks += 1  # Steps come faster than a file system's clock ticks.
        os.utime(path, ns=(0, time.time_ns() + self.ticks))

    def remove(self, log: ModelLog) -> None:
        log.path.unlink(missing_ok=True)
        Path(f"{log.path}.zst").unlink(missing_ok=True)

    @rule(number=logs, short_by=st.sampled_from([0, 0, 1, 30, 250, 600, 800]))
    def append(self, number: int, short_by: int) -> None:
        log = self.logs[number]
        self.sent += 1
        log.texts.append(f"turn {self.sent}.")
        log.written, log.compressed = max(log.written, len(log.content()) - short_by), False
        self.save(log)

    @rule(number=logs, keep=st.integers(0, 2), regrow=st.booleans())
    def truncate(self, number: int, keep: int, regrow: bool) -> None:
        log = self.logs[number]
        log.texts = log.finished()[:keep]
        log.written, self.rewritten = len(log.content()), True
        self.save(log)
        if regrow:
            self.append(number, 0)

    @rule(number=logs)
    def move(self, number: int) -> None:
        log = self.logs[number]
        self.remove(log)
        archive = self.world.home / ".codex/archived_sessions"
        log.path = (self.world.rollout.parent if log.path.parent == archive else archive) / log.path.name
        self.save(log)

    @rule(number=logs)
    def compress(self, number: int) -> None:
        self.logs[number].compressed = True
        self.save(self.logs[number])

    @rule(number=logs, parent=logs)
    def delete_then_fork(self, number: int, parent: int) -> None:
        texts = self.logs[parent].finished() if parent != number else []
        self.remove(self.logs[number])
        self.ticks += 1
        log = self.logs[number] = ModelLog(self.world.rollout.with_name(f"fork-{self.ticks}.jsonl"), texts)
        log.written = len(log.content())
        self.save(log)

    @rule()
    def restart(self) -> None:
        self.world.restart()

    @rule(seconds=st.sampled_from([0, 3, 200]), full=st.booleans())
    def one_pass(self, seconds: int, full: bool) -> None:
        self.world.now += seconds
        self.world.ledger.full = full
        self.world.tailer.poll()
        self.world.ledger.full = False

    @rule()
    def check(self) -> None:
        self.world.settle()
        handed = self.world.ledger.handed
        arrived = {(turn.user, turn.assistant) for _, turn in handed}
        assert arrived >= {(text, f"re {text}") for log in self.logs for text in log.finished()}
        assert all(assistant in ("", f"re {user}") for user, assistant in arrived)
        assert len({(turn.id, turn.user) for _, turn in handed}) == len({user for user, _ in arrived})
        assert set(self.world.ledger.problems) <= {"not stored"}
        if not self.rewritten:  # Only a rewrite makes a log hand the same thing over twice.
            assert len(set(handed)) == len(handed)

    def teardown(self) -> None:
        try:
            self.check()
        finally:
            self.patch.undo()
            shutil.rmtree(self.world.home)


TestTailing = Tailing.TestCase
TestTailing.settings = settings(max_examples=60, stateful_step_count=30, derandomize=True, deadline=None)
