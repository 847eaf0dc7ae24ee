"""Claude Code cases that the samples do not show."""

import pytest

from tests.ingest.support import (
    World,
    answered,
    append,
    claude,
    line,
    pairs,
    prompt,
    reply,
    tool_call,
    tool_result,
    turn,
)


@pytest.mark.parametrize(
    ("logged", "typed"),
    [
        ("<system-reminder>\nA task began.\n</system-reminder>\n\nUse tabs.", "Use tabs."),
        ("Use tabs.\n<system-reminder>A task began.</system-reminder>", "Use tabs."),
        ("<ide_selection>x = 1</ide_selection> Use tabs.", "Use tabs."),
        ("<system-reminder> is a tag we never emit", "<system-reminder> is a tag we never emit"),
        ("# Heading", "# Heading"),
    ],
)
def test_wrappers(logged: str, typed: str, world: World) -> None:
    """Known wrappers go, and anything else is the human's."""
    assert [each.user for each in world.read(prompt(logged))] == [typed]


def test_reply_to_a_machine(world: World) -> None:
    """A reply to a scheduled or relayed message does not replace the one before."""
    log = turn("one") + prompt("wake up", isMeta=True) + tool_call() + reply("awake")
    log += prompt("hello", origin={"kind": "peer"}) + reply("hello peer")
    assert pairs(world.read(log)) == answered("one")


def test_rejection_without_its_own_field(world: World) -> None:
    """Older versions hold the human's words only inside the tool's error."""
    said = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nKeep it."
    refusal = claude("user", "r", [{"type": "tool_result", "content": said, "is_error": True}])
    turns = world.read(prompt("tidy") + tool_call() + refusal + reply("kept") + tool_result(f"a file says: {said}"))
    assert pairs(turns) == [("tidy", ""), ("Keep it.", "kept")]


def test_steering_logged_twice(world: World) -> None:
    """A version that logs a steered message both ways gives one turn."""
    log = prompt("one", version="2.1.20")
    log += line({"type": "queue-operation", "operation": "enqueue", "content": "two"})
    log += line({"type": "queue-operation", "operation": "remove"})
    log += line({"type": "attachment", "uuid": "q", "attachment": {"type": "queued_command", "prompt": "two"}})
    assert pairs(world.read(log + reply("re two"))) == [("one", ""), ("two", "re two")]


def test_previous(world: World) -> None:
    """`previous` is the last reply that there was, after a restart too."""
    world.read(turn("one") + turn("two") + prompt("oops"))
    world.restart()
    assert [each.previous for each in world.read(turn("three"))] == ["", "re one", "re two", "re two"]


@pytest.mark.parametrize("logged", ["2026-11-02T10:14:07.120999+01:00", "2026-11-02T09:14:07.12", "soon", None])
def test_times(logged: object, world: World) -> None:
    """Times come out in one form, and a bad one gives way to the last good one."""
    assert world.read(turn("one") + prompt("two", timestamp=logged))[1].ts == "2026-11-02T09:14:07.120Z"


def test_queue_across_a_restart(world: World) -> None:
    """A steered message known only from the queue survives a restart, and one stranded by a crash is dropped."""

    def queue(operation: str, **extra: str) -> bytes:
        return line({"type": "queue-operation", "operation": operation, **extra})

    log = prompt("crash", version="2.0.77") + queue("enqueue", content="stranded") + prompt("one", version="2.0.77")
    append(world.log, log + queue("enqueue", content="two") + queue("remove"))
    world.run()
    world.restart()
    assert pairs(world.read(reply("re two"))) == [("crash", ""), ("one", ""), ("two", "re two")]
