"""Twenty faults that have broken other log readers."""

import os
import threading
import tracemalloc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import orjson
import pytest
import zstandard

from jevwatch.ingest import follower, lines, notices
from tests.ingest.support import (
    World,
    answered,
    append,
    claude,
    codex,
    codex_meta,
    codex_turn,
    pairs,
    prompt,
    reply,
    tool_call,
    tool_result,
    turn,
)

MIB = 1024 * 1024


@contextmanager
def memory_under(limit: int) -> Iterator[None]:
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < limit
    finally:
        tracemalloc.stop()


def test_01_large_log(world: World) -> None:
    """Memory does not grow with a log."""
    append(world.log, prompt("one") + tool_result("x" * 10_000) * 3000)
    with memory_under(10 * MIB):
        assert pairs(world.read(reply("re one"))) == answered("one")


def test_02_line_over_the_cap(world: World) -> None:
    """A 100 MB line is counted once and never held, though a restart falls in the middle of it."""
    append(world.log, turn("one") + b"x")
    os.truncate(world.log, 100 * MIB)
    with memory_under(lines.MAX_LINE + 4 * MIB):
        world.run()
        world.restart()
        assert pairs(world.read(b"rest\n" + turn("two"))) == answered("one", "two")
    assert world.ledger.problems == ["line too long"]


def test_02_long_line_under_the_cap(world: World) -> None:
    """A prompt with a large image is still a turn."""
    content = [{"type": "text", "text": "one"}, {"type": "image", "data": "A" * 22 * MIB}]
    assert pairs(world.read(claude("user", "u", content) + reply("re one"))) == answered("one")


def test_03_compaction_is_not_parsed(world: World, monkeypatch: pytest.MonkeyPatch) -> None:
    """Codex's huge `compacted` records are skipped unparsed."""
    sizes: list[int] = []
    loads = orjson.loads
    monkeypatch.setattr(orjson, "loads", lambda data: sizes.append(len(data)) or loads(data))
    compacted = codex("compacted", replacement_history=[{"type": "message", "role": "user", "content": "x" * MIB}])
    assert pairs(world.read(codex_meta() + codex_turn("one", during=compacted * 3), world.rollout)) == answered("one")
    assert max(sizes) < MIB


def test_04_lone_surrogate(world: World) -> None:
    """Half an emoji becomes U+FFFD. Whole ones and escaped backslashes stay."""
    log = prompt("TEXT", uuid="u").replace(b"TEXT", rb"\ud83d \ud83d\ude42 \\ud83d \uDE42")
    assert world.read(log)[0].user == "\ufffd \U0001f642 \\ud83d \ufffd"


def test_05_nul_runs(world: World) -> None:
    """NUL bytes, alone or beside a record, cost nothing."""
    log = b"\0" * 500 + turn("one") + b"\0" * 9 + b"\n" + turn("two")[:-1] + b"\0\0\n"
    assert pairs(world.read(log)) == answered("one", "two")
    assert world.ledger.problems == ["damaged record"] * 3


@pytest.mark.parametrize("before", [tool_result("x" * 9000)[:5000], prompt("cut")[:90], tool_result()[:-1]])
def test_06_joined_records(before: bytes, world: World) -> None:
    """A whole record after a cut or whole one is recovered, even when the first is of a kind that is skipped."""
    assert pairs(world.read(turn("one") + before + turn("two"))) == answered("one", "two")
    assert world.ledger.problems == ["damaged record"]


def test_06_joined_codex_records(world: World) -> None:
    """The same holds for Codex."""
    cut = codex("response_item", type="function_call_output", output="x" * 900)[:500]
    log = codex_meta() + cut + codex("event_msg", type="user_message", message="one")
    assert pairs(world.read(log, world.rollout)) == [("one", "")]


def test_07_unicode_line_breaks(world: World) -> None:
    """Only 0x0A ends a line."""
    assert pairs(world.read(turn("a\u2028b\u2029c\x85d"))) == answered("a\u2028b\u2029c\x85d")


def test_08_half_a_record_then_a_restart(world: World) -> None:
    """Half a record waits for its other half."""
    append(world.log, turn("one") + turn("two")[:50])
    world.settle()
    world.restart()
    append(world.log, turn("two")[50:])
    assert world.run() == answered("one", "two")
    assert world.ledger.problems == []


def test_09_repeated_records(world: World) -> None:
    """Records repeated in the same file or in another count once, and disturb no reply."""
    first = prompt("one") + tool_call(timestamp="2026-11-02T09:00:00.000Z") + reply("re one")
    world.read(first + prompt("two") + first + reply("re two", stop=None) + first)
    assert pairs(world.read(first + turn("three"), world.log.with_name("t.jsonl"))) == answered("one", "two", "three")


def test_10_parent_history(world: World) -> None:
    """A fork's copies are known despite new timestamps, and a subagent has no turns."""
    later = "2026-11-03T00:00:00.000Z"
    copied = codex_meta("parent", later) + codex_turn("one", later)
    world.read(codex_meta("parent") + codex_turn("one"), world.rollout)
    agent = codex_meta("agent", source={"subagent": "review"}) + copied + codex_turn("task")
    append(world.rollout.with_name("agent.jsonl"), agent)
    turns = world.read(
        codex_meta("fork", later) + copied + codex_turn("two", later), world.rollout.with_name("f.jsonl")
    )
    assert [(each.session, each.user) for each in turns] == [("parent", "one"), ("fork", "two")]


def test_11_paginated_format(world: World) -> None:
    """Prompts come from items, never from what was sent to the model."""
    content = [{"type": "text", "text": "one"}]
    log = codex_meta() + codex("response_item", type="message", role="user", content=[{"text": "injected"}])
    log += codex("event_msg", type="item_completed", item={"type": "UserMessage", "content": content})
    assert pairs(world.read(log, world.rollout)) == [("one", "")]


def test_11_growing_without_turns(world: World) -> None:
    """A format that we cannot read is reported once. A subagent's log is not."""
    agent = world.rollout.with_name("agent.jsonl")
    append(agent, codex_meta(source={"subagent": "review"}))
    for _ in range(4):
        for path in (world.rollout, agent):
            append(path, codex("event_msg", type="future_message", message="hello") * 30)
        world.restart()
        world.run()
    assert world.ledger.problems == ["growing log without turns"]


def test_12_compression(world: World) -> None:
    """Plain, both, compressed and plain again are one log, read once."""
    data, packed = codex_meta() + codex_turn("one"), Path(f"{world.rollout}.zst")
    world.read(data, world.rollout)
    world.read(zstandard.compress(data), packed)
    world.rollout.unlink()
    world.sweep()
    assert pairs(world.scan()) == answered("one")
    append(world.rollout, data + codex_turn("two"))
    assert world.sweep() == answered("one", "two")
    assert len(world.ledger.stored) == 1


@pytest.mark.parametrize("restart", [False, True])
def test_13_archived_mid_record(restart: bool, world: World) -> None:
    """The position follows a log that moves."""
    archived = world.home / ".codex/archived_sessions" / world.rollout.name
    append(world.rollout, codex_meta() + codex_turn("one") + codex_turn("two")[:200])
    world.run()
    os.renames(world.rollout, archived)
    append(archived, codex_turn("two")[200:])
    if restart:
        world.restart()
    assert world.sweep() == answered("one", "two")
    assert list(world.ledger.stored) == ["codex:rollout-s"]


@pytest.mark.parametrize("text", ["b", "bbb", "b" * 500])
def test_14_rewritten(text: str, world: World) -> None:
    """A log rewritten shorter, as long or longer is read again."""
    world.read(turn("aaa"))
    world.log.write_bytes(turn(text))
    os.utime(world.log, (1, 1))
    assert world.run() == answered("aaa", text)


def test_15_alike_files(world: World) -> None:
    """Neither an inode, a first line nor a name identifies a log."""
    world.read(codex_meta() + codex_turn("one"), world.rollout)
    reused = world.rollout.rename(world.rollout.with_name("other.jsonl"))
    reused.write_bytes(codex_meta() + codex_turn("two"))
    append(world.home / ".codex/sessions/2026/11/03/other.jsonl", codex_meta() + codex_turn("six"))
    assert sorted(world.sweep()) == answered("one", "six", "two")
    world.restart()
    assert len(world.sweep()) == 3


def test_16_writer_keeps_the_file_open(world: World) -> None:
    """A recent log is polled, with no notice and no sweep."""
    world.read(turn("one"))
    with world.log.open("ab", buffering=0) as file:
        file.write(turn("two"))
        assert world.run() == answered("one", "two")


def test_17_no_watches_left(world: World, monkeypatch: pytest.MonkeyPatch) -> None:
    """Without notices the sweep still delivers, and the lack is reported once."""

    def refuse(*_: object, **__: object) -> None:
        raise OSError(28, "inotify watch limit reached")

    monkeypatch.setattr(notices.Observer, "schedule", refuse)
    world.log.parent.mkdir(parents=True)
    world.tailer.start()
    world.run()
    append(world.log, turn("one"))
    assert world.settle() == answered("one")
    world.tailer.stop()
    assert world.ledger.problems == ["no change notices"]


def test_17_notices_hurry_things_up(world: World) -> None:
    """A new log is read with no sweep, in a root that appeared after the start and is a link."""
    threads = threading.active_count()
    world.tailer.start()
    (world.home / "elsewhere/-shop").mkdir(parents=True)
    (world.home / ".claude").mkdir()
    (world.home / ".claude/projects").symlink_to(world.home / "elsewhere")
    try:
        world.sweep()
        append(world.log, turn("one"))
        for _ in range(100):
            world.tailer.wait(0.1)
            if world.run():
                break
        assert world.run() == answered("one")
    finally:
        world.tailer.stop()
    assert threading.active_count() <= threads


@pytest.mark.parametrize("restart", [False, True])
def test_18_never_written_again(restart: bool, world: World) -> None:
    """A turn with no end marker has a timer."""
    append(world.log, prompt("one") + reply("re one", stop=None))
    assert world.run() == []
    if restart:
        world.restart()
        world.run()
    assert world.run(after=follower.IDLE_AFTER_REPLY) == answered("one")


def test_19_old_session_resumed(world: World) -> None:
    """An old folder is swept, and its log goes on from where it was."""
    append(world.rollout, codex_meta() + codex_turn("one"))
    os.utime(world.rollout, (1, 1))
    world.run()
    append(world.rollout, codex_turn("two"))
    assert world.sweep() == answered("one", "two")


def test_20_unchanged_logs_stay_shut(world: World, opened: list[str]) -> None:
    """An unchanged log is never opened, after a restart either."""
    for number in range(100):
        append(world.log.with_name(f"{number}.jsonl"), turn(str(number)) + prompt(f"unanswered {number}"))
    assert len(world.settle()) == 200
    opened.clear()
    world.sweep()
    world.restart()
    world.settle()
    assert opened == []


def test_20_a_log_that_always_fails(world: World, opened: list[str]) -> None:
    """It is reported once and tried less and less often, while the others go on."""
    packed = Path(f"{world.rollout}.zst")
    append(packed, b"\x28\xb5\x2f\xfd" + b"\xff" * 99)
    assert pairs(world.read(turn("one"))) == answered("one")
    for _ in range(100):
        world.run(after=1)
    assert world.ledger.problems == ["unreadable"]
    assert opened.count(str(packed)) < 10
    packed.write_bytes(zstandard.compress(codex_meta() + codex_turn("two")))
    assert world.sweep() == answered("one", "two")
