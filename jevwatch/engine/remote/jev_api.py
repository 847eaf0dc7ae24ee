"""TypeSafe's System One API, and the gateways and servers that speak it."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from jevwatch.config.keys import JEV_VARIABLE
from jevwatch.engine.remote.http import Endpoint
from jevwatch.engine.remote.service import BadAnswerError, Json, Price, Reply, dig, probability


class Answer(NamedTuple):
    p: float
    choice: str = ""


def noul(instructions: str) -> Json:
    return {"type": "noul", "instructions": instructions}


def choice(instructions: str, options: Mapping[str, str]) -> Json:
    return {"type": "choice", "instructions": instructions, "criteria": dict(options)}


def answers(questions: Mapping[str, Json], given: Any) -> dict[str, Answer]:
    """Each question must be answered, and with an option that it offered."""
    found = {}
    for name, question in questions.items():
        picked = dig(given, name, "choice")
        if question["type"] == "noul":
            found[name] = Answer(probability(dig(given, name, "noul"), name))
        elif isinstance(picked, str) and picked in question["criteria"]:
            found[name] = Answer(probability(dig(given, name, "probabilities", picked), name), picked)
        else:
            raise BadAnswerError(f"The engine's answer has none of the options offered for `{name}`.")
    return found


class JevApi:
    price = Price(0.042, 0)

    def __init__(self, settings: Mapping[str, Any], seconds: float | None = None) -> None:
        """With `seconds`, the caller has a deadline: there is one try, of that length."""
        base_url = settings["jev.base_url"] or os.environ.get("TYPESAFE_BASE_URL", "").strip()
        self._endpoint = Endpoint(
            "jev", base_url or "https://api.typesafe.ai", JEV_VARIABLE, settings["zero_retention"]
        )
        self._model = (
            settings["jev.model"]
            or os.environ.get("TYPESAFE_DEFAULT_MODEL", "").strip()
            or ("typesafe-ai/jev" if self._endpoint.gateway == "vercel" else "jev-latest")
        )
        self._patience = (settings["timeout"], 2) if seconds is None else (seconds, 0)
        self.name = f"{self._model} at {self._endpoint.place}"

    def check(self) -> None:
        self._endpoint.check(needs_key=True)

    def call(self, request: Json) -> Reply:
        key = self._endpoint.key()
        headers = {"Authorization": f"Bearer {key.secret}"} if key else {}
        body = self._endpoint.post("/v1/systemone", headers, {"model": self._model} | request, *self._patience)
        usage = body.get("usage")
        return Reply(body.get("answers"), dig(usage, "input_tokens"), dig(usage, "output_tokens"), dig(usage, "cost"))
