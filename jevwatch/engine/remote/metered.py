"""The one way to a paid service: from the cache if possible, and never past the day's caps."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import orjson

from jevwatch.engine.protocol import Cache, Meter
from jevwatch.engine.remote.service import CHARS_PER_TOKEN, HOLD_SECONDS, Json, Reply, Service
from jevwatch.errors import EngineDownError
from jevwatch.scrub import scrub
from jevwatch.text import digest, one_line

T = TypeVar("T")
USUAL_TOKENS_OUT = 300
_LONGEST_STRING, _DEEPEST = 2000, 8


def _cleaned(value: Any, depth: int = 0) -> Any:
    """An answer is scrubbed and bounded before anything reads or stores it."""
    if isinstance(value, str):
        return scrub(one_line(value[: 4 * _LONGEST_STRING]))[:_LONGEST_STRING]
    if depth > _DEEPEST:
        return None
    if isinstance(value, list):
        return [_cleaned(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {_cleaned(key): _cleaned(item, depth + 1) for key, item in value.items()}
    return value


def _count(reported: object, otherwise: float) -> float:
    return reported if isinstance(reported, int | float) and 0 <= reported < 1e9 else otherwise


class Metered:
    def __init__(self, service: Service, settings: Mapping[str, Any], cache: Cache | None, meter: Meter) -> None:
        self.service, self.meter, self._cache = service, meter, cache
        self._caps = settings["cap.calls"], settings["cap.usd"]

    def ask(self, request: Json, read: Callable[[Any], T]) -> T:
        """`read` validates the answer, and only one that passes is cached."""
        text = orjson.dumps(request).decode()
        key = f"answer {digest(self.service.name + text)}"
        if self._cache and (kept := self._cache.get(key)):
            return read(orjson.loads(kept))
        answer = _cleaned(self._call(request, len(text) / CHARS_PER_TOKEN).answer)
        result = read(answer)
        if self._cache:
            self._cache.put(key, orjson.dumps(answer))
        return result

    def _call(self, request: Json, tokens: float) -> Reply:
        """The estimate is booked first, so that neither a crash nor a second process can overspend."""
        self.service.check()
        price = self.service.price
        booked = price.of(tokens, USUAL_TOKENS_OUT)
        if not self.meter.reserve(booked, *self._caps):
            raise EngineDownError(
                f"Today's cap of {self._caps[0]:g} calls or ${self._caps[1]:g} is reached. Turns wait for tomorrow, "
                "or for `jevwatch config set` to raise cap.calls or cap.usd.",
                retry_after=HOLD_SECONDS,
            )
        try:
            reply = self.service.call(request)
        except EngineDownError:
            self.meter.add(usd=-booked)
            raise
        used = _count(reply.tokens_in, tokens), _count(reply.tokens_out, USUAL_TOKENS_OUT)
        usd = _count(reply.usd, price.of(*used))
        self.meter.add(tokens_in=round(used[0]), tokens_out=round(used[1]), usd=usd - booked)
        return reply
