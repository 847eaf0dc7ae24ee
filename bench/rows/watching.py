"""The daemon as it follows logs."""

import sqlite3
import statistics
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from watchdog.events import FileOpenedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer

from bench import history, meters, texts
from bench.result import Result
from bench.rows.agents import recall_time
from bench.scratch import Scratch, expect, wait_for
from bench.trial import Trial, node_time
from jevwatch.ingest.tailer import MAX_SWEEP
from jevwatch.store import decisions

_POLLER = "a 2-second poller's mean wait"
_LOOK_EVERY = 0.002
_ASK_AFTER = 0.5


def _is_decided(scratch: Scratch, text: str) -> bool:
    with closing(sqlite3.connect(scratch.state / "state.db")) as db:
        return any(turn.user == text and turn.action for turn in decisions.latest(db, None, 1))


def _time_to_line(scratch: Scratch, log: BinaryIO, reply: bytes, rule: str) -> float | None:
    """None if the turn is decided without such a line."""
    words = rule[2:25].encode()
    known, began = scratch.memory_file.read_bytes().count(words), time.perf_counter()
    log.write(reply)
    log.flush()
    while True:
        took = time.perf_counter() - began
        is_over = took > _ASK_AFTER and _is_decided(scratch, rule)
        if scratch.memory_file.read_bytes().count(words) > known:
            return time.perf_counter() - began
        if is_over:
            return None
        expect(took < 120, "a live turn to be decided")
        time.sleep(_LOOK_EVERY if took < _ASK_AFTER else 0.05)


def _save_time(scratch: Scratch, samples: int) -> float:
    """The median time from a turn's last record to its line."""
    session, times = next(history.sessions(str(scratch.project), seed=time.time_ns())), []
    with history.opened(scratch.home, session) as log:
        for rule in texts.rules()[: 3 * samples]:
            session.now = time.time()
            log.write(session.prompt(rule))
            log.flush()
            time.sleep(0.05)
            if took := _time_to_line(scratch, log, session.reply("Noted. I will keep to that."), rule):
                times.append(took)
            if len(times) == samples:
                break
    expect(len(times) == samples, "a third of plain rules to be saved")
    return statistics.median(times)


@contextmanager
def _following(trial: Trial) -> Iterator[tuple[Scratch, list[Path]]]:
    """The logs are newer than the opt-in, so the daemon reads them all and keeps a position for each."""
    with Scratch(250) as scratch:
        yield scratch, history.of_turns(scratch.home, history.ELSEWHERE, trial.size(1500, 15_000), 1).logs


def latency(trial: Trial) -> Iterator[Result]:
    with _following(trial) as (scratch, logs), scratch.daemon() as pid:
        meters.wait_until_idle(pid)
        yield Result("A turn's end to its line", f"{len(logs):,} logs", _save_time(scratch, 11), _POLLER, 1, 0.1)


def live_first(trial: Trial) -> Iterator[Result]:
    turns = trial.size(500, 5000)
    with Scratch() as scratch:
        history.of_turns(scratch.home, str(scratch.project), turns)
        with scratch.daemon("--replay"):
            wait_for(lambda: scratch.turns()["decided"], "the replay to begin")
            saving, recalling = _save_time(scratch, 5), recall_time(scratch, 15)
            given = f"{turns:,} turns" + ("" if scratch.turns()["pending"] else ", which ran out meanwhile")
        yield Result("A turn's end to its line, during a replay", given, saving, _POLLER, 1)
        yield Result("Recall hook, during a replay", given, recalling, "`node -e 0`", node_time(scratch))


@contextmanager
def _opens(logs: list[Path], home: Path) -> Iterator[list[Path]]:
    """Each opening of one of the logs, by any process, as the kernel reports it."""
    opened: list[Path] = []
    wanted = set(logs)

    class Handler(FileSystemEventHandler):
        def on_opened(self, event: FileSystemEvent) -> None:
            if (path := Path(str(event.src_path))) in wanted:
                opened.append(path)

    observer = Observer()
    for root in (".claude", ".codex"):
        observer.schedule(Handler(), str(home / root), recursive=True, event_filter=[FileOpenedEvent])
    observer.start()
    try:
        yield opened
        logs[0].read_bytes()
        wait_for(lambda: opened, "our own opening of a log to be reported", 5)
        opened.pop()
    finally:
        observer.stop()
        observer.join()


def idle(trial: Trial) -> Iterator[Result | None]:
    """After a restart and some use, so that each of the model's adapters is loaded. The wait takes in a sweep."""
    with _following(trial) as (scratch, logs):
        with scratch.daemon() as pid:
            meters.wait_until_idle(pid)
        with _opens(logs, scratch.home) as opened, scratch.daemon() as pid:
            _use_everything(scratch)
            meters.wait_until_idle(pid)
            began, cpu = time.monotonic(), meters.cpu_seconds(pid)
            yield None
            time.sleep(max(0, began + (MAX_SWEEP + 5) * min(1, trial.scale) - time.monotonic()))
            share, resident = (meters.cpu_seconds(pid) - cpu) / (time.monotonic() - began), meters.resident_mb(pid)
        given = f"{len(logs):,} logs"
        yield Result("Idle CPU", given, 100 * share, "budget", 0.3, 1, "%")
        yield Result("Idle RSS", given, resident, "budget", 200, 1, "MB")
        yield Result("Unchanged logs opened, after a restart", given, len(opened), "all of them", len(logs), 0, "logs")


def _use_everything(scratch: Scratch) -> None:
    with scratch.memory_file.open("a") as file:
        file.write("- [constraint] Never run database migrations against production by hand.\n")
    _save_time(scratch, 3)
    recall_time(scratch, 5)
    call = {"command": "DATABASE_URL=$PRODUCTION_URL ./manage.py migrate"}
    scratch.run(scratch.hook("PreToolUse"), scratch.payload("PreToolUse", tool_name="Bash", tool_input=call))
