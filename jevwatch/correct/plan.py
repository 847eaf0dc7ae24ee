"""A change that is worked out but not yet made, so that a command or the dashboard can ask first."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from jevwatch.memory.line import Memory


class Plan(NamedTuple):
    question: str
    apply: Callable[[], str]
    """Makes the change, and says what was done."""
    ends_rule: bool = False
    """Then only a person at a terminal may apply it."""


def has_rule(memories: Iterable[Memory | None]) -> bool:
    return any(memory and memory.live and memory.kind == "constraint" for memory in memories)


def named(memory: Memory) -> str:
    return f"{memory.id}  [{memory.kind}] {memory.text}"
