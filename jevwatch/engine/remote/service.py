"""What a paid service looks like from here, and the ways in which a call can go wrong."""

import re
from typing import Any, NamedTuple, Protocol

import orjson

from jevwatch.errors import EngineDownError, JevwatchError
from jevwatch.scrub import scrub
from jevwatch.text import one_line, shortened, well_formed

Json = dict[str, Any]
HOLD_SECONDS = 600
CHARS_PER_TOKEN = 3.8
TOO_LONG = re.compile(r"(?i)max_tokens_exceeded|context.(?:length|window|size)|too long|too many tokens")
ABOUT_CONTENT = re.compile(r"(?i)content.(?:filter|policy|management)|invalid.prompt|moderation|flagged|usage polic")


class RefusedError(JevwatchError):
    """The service will not take this content, however often it is asked."""


class TooLongError(RefusedError):
    """It may take less of it."""


class BadAnswerError(JevwatchError):
    """The answer is not what was asked for. The turn is kept and tried again."""


def needs_the_user(message: str) -> EngineDownError:
    """A cause that waiting will not mend, such as a wrong key. It is looked at again every ten minutes."""
    return EngineDownError(f"{message} Turns wait meanwhile; `jevwatch retry` tries again.", retry_after=HOLD_SECONDS)


def quoted(said: object) -> str:
    """A service's words, fit for a log or a terminal."""
    return shortened(one_line(scrub(well_formed(str(said)[:4000]))), 200)


class Price(NamedTuple):
    """US dollars for a million tokens."""

    tokens_in: float
    tokens_out: float

    def of(self, tokens_in: float, tokens_out: float) -> float:
        return (self.tokens_in * tokens_in + self.tokens_out * tokens_out) / 1e6


class Reply(NamedTuple):
    """The counts are as the service gave them, so they may be anything."""

    answer: Any
    tokens_in: Any = None
    tokens_out: Any = None
    usd: Any = None


class Service(Protocol):
    @property
    def name(self) -> str:
        """The model and where it runs, for the user. Answers are cached under it."""

    @property
    def price(self) -> Price: ...

    def check(self) -> None:
        """Raises EngineDownError if something that a call needs is missing. Sends nothing."""

    def call(self, request: Json) -> Reply: ...


def dig(value: Any, *path: str | int) -> Any:
    """A part of an untrusted JSON value, or None."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def parsed(text: str | bytes) -> Any:
    """None unless it is JSON."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return None


def object_in(text: object) -> Any:
    """The JSON object in a model's text, which may have a code fence around it."""
    return parsed(text[text.find("{") : text.rfind("}") + 1]) if isinstance(text, str) else None


def probability(value: object, name: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise BadAnswerError(f"The engine's answer has no probability for `{name}`.")
    return float(value)
