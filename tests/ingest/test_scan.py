"""Finding logs and reading them once."""

import os
import sys
import tracemalloc
from pathlib import Path

import pytest

from jevwatch.ingest import scan
from tests.ingest.support import FIXTURES, World, answered, append, codex_meta, codex_turn, line, pairs, prompt, turn


def test_known_by_content(world: World) -> None:
    """A named file may have any name, other JSON lines are passed over, and nothing is listed twice."""
    append(world.home / "saved.txt", b"// exported\n" + codex_meta() + codex_turn("one"))
    append(world.home / "history.jsonl", line({"display": "two", "sessionId": "s"}))
    append(world.log, turn("three"))
    logs = scan.find_logs([world.home / "saved.txt", world.home, world.log])
    assert {log.path for log in logs} == {world.home / "saved.txt", world.log}


def test_named_file_that_is_no_log(world: World) -> None:
    """The user is told why it gave nothing."""
    append(world.home / "notes.txt", b"hello\n")
    assert world.scan(world.home / "notes.txt", world.home / "gone") == []
    assert sorted(problem.rpartition(": ")[2] for problem in world.scan_problems) == [
        "No such file or directory",
        "Not the log of a known client",
    ]


def test_order(world: World) -> None:
    """Logs interleave by time, and a clock set back does not reorder one log."""
    at = "2026-11-02T09:00:0{}.000Z".format
    append(world.log, prompt("a", timestamp=at(1)) + prompt("c", timestamp=at(5)) + prompt("d", timestamp=at(0)))
    append(world.rollout, codex_meta() + codex_turn("b", at(3)))
    assert [each.user for each in world.scan()] == ["a", "b", "c", "d"]


@pytest.mark.parametrize("python", [sys.executable, "/usr/bin/false", "/no/such/python"])
def test_workers(python: str, world: World, monkeypatch: pytest.MonkeyPatch) -> None:
    """Sharing the work changes nothing, even when a worker fails."""
    alone = world.scan(FIXTURES)
    monkeypatch.setattr(scan, "WORKER_HANDICAP", 0)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(sys, "executable", python)
    logs, done = scan.find_logs([FIXTURES]), []
    assert list(scan.read_turns(logs, on_log=done.append)) == alone
    assert len(done) == len(set(done)) == len(logs)


def test_text_is_not_held(tmp_path: Path) -> None:
    """A history's text is never all in memory."""
    for number in range(60):
        append(tmp_path / f"{number}.jsonl", turn(f"{number} " + "x" * 200_000))
    tracemalloc.start()
    try:
        assert sum(1 for _ in scan.read_turns(scan.find_logs([tmp_path]))) == 60
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_log_deleted_meanwhile(world: World) -> None:
    """It is reported, and the rest are read."""
    append(world.log, turn("one"))
    append(world.rollout, codex_meta() + codex_turn("two"))
    logs, problems = scan.find_logs(), []
    world.rollout.unlink()
    assert pairs(scan.read_turns(logs, on_problem=problems.append)) == answered("one")
    assert problems == [f"unreadable: {world.rollout}: No such file or directory"]
