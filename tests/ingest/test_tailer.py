"""When turns are handed over, and what a failure costs."""

import os
import threading
import time

import pytest

from jevwatch.ingest import follower
from jevwatch.ingest.files import Stamp
from jevwatch.ingest.position import Position
from jevwatch.ingest.reader import Checkpoint
from tests.ingest.support import World, answered, append, pairs, prompt, reply, tool_call, tool_result, turn

HOOK = prompt("Stop hook feedback:\nRun the tests.", isMeta=True)


@pytest.mark.parametrize("restart", [False, True])
def test_amendment(restart: bool, world: World) -> None:
    """A turn goes at its first end marker, and again under the same id and log if it goes on."""
    append(world.log, turn("one"))
    assert world.run() == answered("one")
    if restart:
        world.restart()
    append(world.log, HOOK + tool_call())
    assert world.run() == answered("one")
    append(world.log, reply("tested"))
    assert world.run() == [("one", "re one"), ("one", "tested")]
    assert len({(log, each.id) for log, each in world.ledger.handed}) == 1


def test_only_the_last_form(world: World) -> None:
    """What is already on disk gives one form, even across several passes."""
    append(world.log, turn("one") + tool_result("x" * 9999) * 300 + HOOK + reply("tested"))
    assert world.run() == [("one", "tested")]


def test_slow_tool(world: World) -> None:
    """A turn without a reply waits longer, and a reply after the idle close amends it."""
    append(world.log, prompt("one") + tool_call())
    world.run()
    assert world.run(after=follower.IDLE_AFTER_REPLY) == []
    assert world.run(after=follower.IDLE_WITHOUT_REPLY) == [("one", "")]
    append(world.log, reply("re one"))
    assert world.run() == [("one", ""), ("one", "re one")]


@pytest.mark.parametrize(("age", "wait"), [(9999, 0), (-9999, follower.IDLE_WITHOUT_REPLY)])
def test_age(age: float, wait: float, world: World) -> None:
    """An old log's turn closes at once. One dated in the future waits no longer than usual."""
    append(world.log, prompt("one"))
    os.utime(world.log, (time.time() - age,) * 2)
    world.run()
    assert world.run(after=wait) == [("one", "")]


def test_failed_commit(world: World) -> None:
    """Nothing is lost or counted twice while the disk is full."""
    world.read(turn("one"))
    world.ledger.full = True
    append(world.log, b"junk\n" + turn("two"))
    assert world.settle() == answered("one")
    world.ledger.full = False
    assert world.sweep() == answered("one", "two")
    assert world.ledger.problems == ["not stored", "damaged record"]


def test_since(world: World, opened: list[str]) -> None:
    """Older logs stay shut until they change or `since` moves back."""
    other = world.log.with_name("t.jsonl")
    for path, text in ((world.log, "one"), (other, "two")):
        append(path, turn(text))
        os.utime(path, (100, 100))
    world.restart(since=200)
    assert world.sweep() == opened == []
    append(world.log, turn("three"))
    assert world.sweep() == answered("one", "three")
    world.tailer.since = 50
    assert world.run() == answered("one", "three", "two")


def test_fairness(world: World, monkeypatch: pytest.MonkeyPatch) -> None:
    """A backlog of large logs does not keep a live one waiting."""
    monkeypatch.setattr(follower, "ALLOWANCE", 1000)
    for number in range(20):
        append(path := world.log.with_name(f"{number}.jsonl"), tool_result("x" * 300_000) * 3 + turn(str(number)))
        os.utime(path, (1, 1))
    append(world.log, turn("live"))
    assert world.tailer.poll()
    assert pairs(world.ledger.turns) == answered("live")
    assert len(world.run()) == 21


@pytest.mark.parametrize("full", [False, True])
def test_vanished(full: bool, world: World) -> None:
    """A deleted log gives up its open turn, and its position is dropped."""
    append(world.log, prompt("one"))
    world.run()
    world.log.unlink()
    world.ledger.full = full
    world.sweep()
    world.ledger.full = False
    assert world.sweep() == [("one", "")]
    assert world.ledger.stored == {}


def test_odd_files(world: World) -> None:
    """A pipe, a folder or a broken link with a log's name is passed over."""
    world.log.with_name("folder.jsonl").mkdir(parents=True)
    os.mkfifo(world.log.with_name("pipe.jsonl"))
    world.log.with_name("link.jsonl").symlink_to("nowhere")
    append(world.log, turn("one"))
    assert world.run() == pairs(world.scan()) == pairs(world.scan(world.home)) == answered("one")


def test_wake(world: World) -> None:
    """Another thread can end a wait."""
    world.run()
    world.now -= 1e6
    waiter = threading.Thread(target=world.tailer.wait, args=(1e6,), daemon=True)
    waiter.start()
    world.tailer.wake()
    waiter.join(30)
    assert not waiter.is_alive()


def test_stored_form_is_pinned() -> None:
    """Later versions must read this."""
    stored = (
        b'{"version":1,"path":"/s.jsonl","offset":9,"tail":"ab","stamp":[9,1,2,3,false],"open_turn":true,'
        b'"checkpoint":{"offset":4,"state":{"session":"s"},"ts":"","discarding":false,"lines":0}}'
    )
    position = Position("/s.jsonl", 9, "ab", Stamp(9, 1, 2, 3, False), True, Checkpoint(4, {"session": "s"}))
    assert Position.decode(stored) == position
    assert position.encode() == stored


@pytest.mark.parametrize("stored", [b"", b"\xff", b"[]", b'{"version":1}', b'{"version":99}'])
def test_unusable_position(stored: bytes, world: World) -> None:
    """It costs a reread."""
    world.ledger.stored["claude:s"] = stored
    world.restart()
    assert pairs(world.read(turn("one"))) == answered("one")
