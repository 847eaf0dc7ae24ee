"""Every whole turn around damage survives, and the damage is counted."""

import json
from collections.abc import Callable, Iterator
from typing import Any

import pytest

from jevwatch.ingest.salvage import salvage
from jevwatch_adapters import Conversation, installed_adapters
from tests.ingest.support import FIXTURES, World, answered, claude, pairs, prompt, reply, turn

DAMAGE = {
    "text": b"not json\n",
    "not an object": b"[1, 2]\n",
    "cut": prompt("cut")[:80] + b"\n",
    "binary": bytes(range(128, 256)) + b"\n",
    "deep arrays": b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}\n",
    "deep objects": b'{"a":' * 100_000 + b"\n",
    "huge number": b'{"a":' + b"9" * 10_000 + b"}\n",
    "content of the wrong type": claude("user", "x", 7),
    "text of the wrong type": claude("user", "x", [{"type": "text", "text": ["one"]}]),
    "message of the wrong type": b'{"type":"assistant","message":"hello"}\n',
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damaged_line(kind: str, world: World) -> None:
    """Between turns or inside one, it is counted and costs nothing else."""
    log = turn("one") + DAMAGE[kind] + prompt("two") + DAMAGE[kind].replace(b'"x"', b'"y"') + reply("re two")
    assert pairs(world.read(log)) == answered("one", "two")
    assert world.ledger.problems == ["damaged record"] * 2
    assert all(detail.startswith(f"{world.log}, byte ") for detail in world.ledger.details)


def test_lost_prompt(world: World) -> None:
    """The reply to a prompt that was lost does not go to the turn before."""
    log = turn("one") + prompt("two")[:99] + reply("re two") + turn("three")
    assert pairs(world.read(log)) == answered("one", "three")


def test_bad_utf8(world: World) -> None:
    """A bad byte costs one character."""
    assert pairs(world.read(turn("cafe").replace(b"cafe", b"caf\xe9"))) == answered("caf\ufffd")


def respell(data: bytes) -> bytes:
    return b"".join(json.dumps(json.loads(each), sort_keys=True).encode() + b"\n" for each in data.splitlines())


@pytest.mark.parametrize(
    "change",
    [
        respell,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b"\n\n  "),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.rstrip(),
    ],
    ids=["key order and spacing", "CRLF", "blank lines", "BOM", "no last newline"],
)
@pytest.mark.parametrize("name", ["claude-2.1.358-dialogs-cd-crash", "codex-0.177.4-injected-context"])
def test_other_spellings(name: str, change: Callable[[bytes], bytes], world: World) -> None:
    """The same JSON, saved another way, gives the same turns and no complaint."""
    (path,) = (FIXTURES / name).rglob("*.jsonl")
    assert world.read(change(path.read_bytes()), world.home / path.relative_to(FIXTURES / name)) == world.scan(path)
    assert world.ledger.problems == []


def test_nested_lookalike_is_not_a_record() -> None:
    """A message quoted inside a cut record is not taken for a human's."""
    cut = b'{"type":"progress","data":[' + prompt("quoted").strip() + b',{"more'
    assert salvage(cut, lambda _: True) == ([], True)


def mistyped(value: Any) -> Iterator[Any]:
    """Copies of `value` in which one part has another type."""
    yield from (None, 7, "text", [[]], {"type": {}})
    if isinstance(value, dict):
        for key, item in value.items():
            yield from ({**value, key: other} for other in mistyped(item))
    elif isinstance(value, list) and value:
        yield from ([other, *value[1:]] for other in mistyped(value[0]))


@pytest.mark.parametrize("home", sorted(path.parent.name for path in FIXTURES.glob("*/expected.json")))
def test_any_field_of_any_type(home: str) -> None:
    """Whichever field has the wrong type, adapters raise nothing, and turns and state stay well typed."""
    adapter = next(adapter for adapter in installed_adapters() if home.startswith(adapter.tool))
    for path in (FIXTURES / home).rglob("*.jsonl"):
        state = {"session": "s"}
        parser, conversation = adapter.parser(state), Conversation(adapter.tool)
        for record in map(json.loads, path.read_bytes().splitlines()):
            for other in filter(lambda other: isinstance(other, dict), mistyped(record)):
                for event in adapter.parser(changed := dict(state)).events(other):
                    conversation.add(event)
                assert all(isinstance(value, str | int) for value in changed.values())
            list(parser.events(record))
        assert all(isinstance(getattr(each, name), str) for each in conversation.take() for name in each.__slots__)
