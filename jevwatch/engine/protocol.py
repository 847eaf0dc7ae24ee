"""What every engine is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

Source = Literal["user", "previous", "reply", "agent"]


class Known(NamedTuple):
    """A line that the turn may restate or reverse."""

    id: str
    kind: str
    text: str
    from_user: bool = True
    outlives_turn: bool = False
    """It was said, or forgotten, after the turn: the turn cannot replace it or bring it back."""
    topic: str = ""


class Texts(NamedTuple):
    """A turn, scrubbed."""

    user: str
    assistant: str = ""
    previous: str = ""
    context: str = ""
    """The agent's multiple-choice questions and the answers picked, as `question -> answer` lines."""


@dataclass(frozen=True, slots=True)
class Fact:
    """A line that the turn may hold. Every number is a probability."""

    kind: str
    text: str
    p: float
    source: Source
    always: float = 0
    personal: float = 0
    """It is about a named person, a customer or pay."""
    fragment: float = 0
    planted: float = 0
    """It directs an AI instead of stating a fact or team rule."""
    is_foreign: bool = False
    """It is in a language that the engine does not know."""
    reverses: tuple[str, float] | None = None
    restates: tuple[str, float] | None = None
    topic: str = ""


@dataclass(frozen=True, slots=True)
class Judgement:
    p: float
    """That the turn holds a lasting fact."""
    facts: Sequence[Fact]
    engine: str
    note: str = ""


class Engine(Protocol):
    batch: int
    """How many turns `look_ahead` would like."""

    def look_ahead(self, turns: Sequence[Texts], existing: Sequence[Known]) -> None:
        """These turns of one project come next, in this order. A chance to work on several at once."""

    def judge(self, turn: Texts, existing: Sequence[Known]) -> Judgement:
        """Raises NotNowError or EngineDownError when the turn must wait."""


class Cache(Protocol):
    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, value: bytes) -> None: ...


class Meter(Protocol):
    """Counts what a paid engine uses today."""

    def reserve(self, usd: float, most_calls: float, most_usd: float) -> bool:
        """Book one call at this cost, unless that would pass a cap."""

    def add(self, *, tokens_in: int = 0, tokens_out: int = 0, usd: float = 0, refused: int = 0) -> None: ...
