"""Which services the settings call for, and what a number of turns would cost with them. Loads no model."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from jevwatch.engine.remote import agents
from jevwatch.engine.remote.jev_api import JevApi
from jevwatch.engine.remote.llm_api import AnthropicApi, OpenAiApi
from jevwatch.engine.remote.service import CHARS_PER_TOKEN, Service
from jevwatch.errors import EngineDownError

TURNS_A_CALL = {"jev": 1, "llm": 1, "agent": 10}
"""A plan's limit counts calls. An API's small or local model does better with one turn at a time."""
_LONGEST_EXCERPT = 16_000
_TOKENS_A_CALL, _TOKENS_OUT_A_TURN = 2000, 100
"""Our instructions and the saved lines; a short answer."""


class Use(NamedTuple):
    job: Literal["engine", "writer"]
    name: str
    service: Service


class Estimate(NamedTuple):
    calls: int
    usd: float


def _service(name: str, settings: Mapping[str, Any]) -> Service:
    if name == "jev":
        return JevApi(settings)
    if name == "agent":
        return agents.chosen(settings)
    return AnthropicApi(settings) if settings["llm.api"] == "anthropic" else OpenAiApi(settings)


def services(settings: Mapping[str, Any]) -> list[Use]:
    """Empty when nothing leaves the machine."""
    engine, writer = settings["engine"], settings["writer"]
    uses = [Use("engine", engine, _service(engine, settings))] if engine != "local" else []
    if writer != "none" and engine in ("local", "jev"):  # The others write their own lines.
        uses.append(Use("writer", writer, _service(writer, settings)))
    return uses


def obstacles(settings: Mapping[str, Any]) -> list[str]:
    """What is missing, such as a key or a model's name, found without a call."""
    found = []
    for use in services(settings):
        try:
            use.service.check()
        except EngineDownError as error:
            found.append(str(error))
    return found


def estimate(settings: Mapping[str, Any], sizes: Sequence[int]) -> Estimate:
    """For turns of these lengths in characters, if the local engine kept none of them back."""
    text = sum(min(size, _LONGEST_EXCERPT) for size in sizes) / CHARS_PER_TOKEN
    calls, usd = 0, 0.0
    for job, name, service in services(settings):
        own = math.ceil(len(sizes) / (TURNS_A_CALL[name] if job == "engine" else 1))
        copies = 3 if name == "jev" else 1  # Each sentence is also an option of two questions.
        calls += own
        usd += service.price.of(copies * text + own * _TOKENS_A_CALL, len(sizes) * _TOKENS_OUT_A_TURN)
    return Estimate(calls, usd)
