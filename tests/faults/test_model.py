"""The tailer, the queue and the writer together, against a list of the lines that the file must hold."""

import gc
import itertools
import shutil
from pathlib import Path

import zstandard
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from jevwatch import home
from jevwatch.capture import intake, replay
from jevwatch.capture.worker import Worker
from jevwatch.ingest.tailer import Tailer
from jevwatch.store import db as database
from jevwatch.store import queue
from tests.support import ScriptedEngine, claude_records

picks = st.integers(0, 99)


class Pipeline(RuleBasedStateMachine):
    def __init__(self, project):
        super().__init__()
        self.project, self.engine, self.db = project, ScriptedEngine(), None
        self.folder, self.numbers, self.now = Path.home() / ".claude/projects/-shop", itertools.count(), 0.0
        shutil.rmtree(self.folder.parent, ignore_errors=True)
        shutil.rmtree(home.state_dir() / "decided", ignore_errors=True)
        self.folder.mkdir(parents=True)
        project.file.write_text("# Ours\n")
        self.logs: dict[Path, str] = {}
        """For each log that can be appended to, the rest of a record that is half written."""
        self.said, self.live, self.notes = [], [], []
        self.lose_the_database(b"")

    def pick(self, pick):
        return list(self.logs)[pick % len(self.logs)]

    def append(self, log, text):
        with log.open("a") as file:
            file.write(self.logs.get(log, "") + text)
        self.logs[log] = ""

    @rule(pick=picks, held_back=st.sampled_from([0, 0, 1, 50, 400]))
    def say(self, pick, held_back):
        log = self.pick(pick) if self.logs and pick % 3 else self.folder / f"{next(self.numbers)}.jsonl"
        text = f"Fact {next(self.numbers)}."
        records = claude_records(self.project.root, f"decision: {text}", "Noted.")
        self.append(log, records[: len(records) - held_back])
        self.logs[log] = records[len(records) - held_back :]
        self.said.append(f"decision: {text}")
        self.live.append(text)

    @precondition(lambda self: self.logs)
    @rule(pick=picks, how=st.sampled_from(["move", "fork", "compress", "rewrite"]))
    def rearrange_a_log(self, pick, how):
        self.append(log := self.pick(pick), "")
        if how == "move":
            (other := self.folder.with_name(f"-{next(self.numbers)}")).mkdir()
            self.logs[log.rename(other / log.name)] = self.logs.pop(log)
        elif how == "fork":
            self.append(self.folder / f"{next(self.numbers)}.jsonl", log.read_text())
        elif how == "compress":
            Path(f"{log}.zst").write_bytes(zstandard.compress(log.read_bytes()))
            log.unlink()
            del self.logs[log]
        else:
            log.write_text(log.read_text().replace('", "', '",  "'))

    @precondition(lambda self: self.logs)
    @rule(pick=picks, is_deleted=st.booleans())
    def cut_a_log_that_was_read(self, pick, is_deleted):
        self.settle()
        rows = (log := self.pick(pick)).read_text().splitlines(keepends=True)
        log.write_text("".join(rows[: 2 * (len(rows) // 4)]))
        if is_deleted:
            log.unlink()
            del self.logs[log]

    @rule()
    def poll(self):
        self.now += 3
        self.tailer.poll()

    @rule()
    def decide_one(self):
        self.worker.step(lambda: True)

    @rule()
    def replay(self):
        for log in self.logs:
            self.append(log, "")
        replay.enqueue(self.db, replay.logs_since(""), "")

    @rule()
    def restart(self):
        if self.db:
            self.db.close()
        self.db = database.connect()
        self.tailer = Tailer(intake.Ledger(self.db), 0, clock=lambda: self.now)
        self.worker = Worker(self.db, lambda _: self.engine)

    @rule(left=st.sampled_from([b"", b"not a database" * 99]))
    def lose_the_database(self, left):
        if self.db:
            self.db.close()
        database.path().write_bytes(left)
        self.restart()

    @rule(pick=picks, how=st.sampled_from(["delete", "reword", "note", "crlf"]))
    def edit_by_hand(self, pick, how):
        text = self.project.file.read_text()
        written = [line for line in self.live if f"] {line} " in text]
        if how in ("delete", "reword") and written:
            self.live.remove(line := written[pick % len(written)])
            rows = [row for row in text.splitlines(keepends=True) if how == "reword" or f"] {line} " not in row]
            text = "".join(rows).replace(f"] {line} ", f"] Now {line} ")
            self.live += [f"Now {line}"] * (how == "reword")
        elif how == "note":
            self.notes.append(f"Note {next(self.numbers)}.")
            text = f"{text.rstrip()}\n{self.notes[-1]}"
        self.project.file.write_text(text, newline="\r\n" if how == "crlf" else "\n")

    @rule()
    def settle(self):
        for log in self.logs:
            self.append(log, "")
        for _ in range(2):
            self.now += 1000
            while self.tailer.poll():
                pass
        while self.worker.step():
            pass
        rows = self.project.file.read_text().splitlines()
        assert sorted(row.split("] ")[1].split("  <!--")[0] for row in rows if row[:3] == "- [") == sorted(self.live)
        assert [row for row in rows if row.startswith("Note")] == self.notes
        assert sorted(self.engine.judged) == sorted(self.said)
        assert queue.counts(self.db)["pending"] == 0

    def teardown(self):
        self.settle()
        self.db.close()


def test_each_turn_is_decided_once_and_each_hand_edit_stays(project):
    project.turns()
    gc.collect()
    run_state_machine_as_test(lambda: Pipeline(project), settings=settings(max_examples=25, stateful_step_count=30))
