"""OpenAI's and Anthropic's APIs. A request here is {instructions, schema, data}."""

import os
from collections.abc import Mapping
from typing import Any

import orjson

from jevwatch.engine.remote.http import Endpoint
from jevwatch.engine.remote.service import Json, Price, RefusedError, Reply, dig, needs_the_user, object_in

_MOST_TOKENS = 4000


class _LlmApi:
    _maker: str
    _default_url: str

    def __init__(self, settings: Mapping[str, Any]) -> None:
        makers_url = os.environ.get(f"{self._maker}_BASE_URL", "").strip() or self._default_url
        base_url = settings["llm.base_url"] or makers_url
        # The maker's key, which a shell may hold for other uses, goes nowhere but to the maker's address.
        is_makers = base_url.rstrip("/") == makers_url.rstrip("/")
        variable = f"{self._maker}_API_KEY" if is_makers else "JEVWATCH_LLM_API_KEY"
        self._endpoint = Endpoint("llm", base_url, variable, settings["zero_retention"])
        self._needs_key = base_url.rstrip("/") == self._default_url
        self._model, self._seconds = settings["llm.model"], settings["timeout"]
        self._price = Price(settings["price.input"], settings["price.output"])
        self.name = f"{self._model or 'a model'} at {self._endpoint.place}"

    @property
    def price(self) -> Price:
        """Where there is no key, as with Ollama, there is no bill."""
        return self._price if self._needs_key or self._endpoint.key() else Price(0, 0)

    def check(self) -> None:
        if not self._model:
            raise needs_the_user("No model is chosen. Run `jevwatch config set llm.model NAME`.")
        self._endpoint.check(needs_key=self._needs_key)


class OpenAiApi(_LlmApi):
    _maker, _default_url = "OPENAI", "https://api.openai.com/v1"

    def call(self, request: Json) -> Reply:
        key = self._endpoint.key()
        schema = {"name": "answer", "strict": True, "schema": request["schema"]}
        body = {
            "model": self._model,
            "messages": [
                {"role": "system", "content": request["instructions"]},
                {"role": "user", "content": orjson.dumps(request["data"]).decode()},
            ],
            "response_format": {"type": "json_schema", "json_schema": schema},
            "max_completion_tokens": _MOST_TOKENS,
        }
        headers = {"Authorization": f"Bearer {key.secret}"} if key else {}
        body = self._endpoint.post("/chat/completions", headers, body, self._seconds)
        first, usage = dig(body, "choices", 0), body.get("usage")
        if dig(first, "message", "refusal") or dig(first, "finish_reason") == "content_filter":
            raise RefusedError(f"{self.name} refused the turn")
        answer = object_in(dig(first, "message", "content"))
        return Reply(answer, dig(usage, "prompt_tokens"), dig(usage, "completion_tokens"), dig(usage, "cost"))


class AnthropicApi(_LlmApi):
    _maker, _default_url = "ANTHROPIC", "https://api.anthropic.com"

    def call(self, request: Json) -> Reply:
        key = self._endpoint.key()
        body = {
            "model": self._model,
            "system": request["instructions"],
            "messages": [{"role": "user", "content": orjson.dumps(request["data"]).decode()}],
            "output_config": {"format": {"type": "json_schema", "schema": request["schema"]}},
            "max_tokens": _MOST_TOKENS,
        }
        headers = {"anthropic-version": "2023-06-01"} | ({"x-api-key": key.secret} if key else {})
        body = self._endpoint.post("/v1/messages", headers, body, self._seconds)
        if body.get("stop_reason") == "refusal":
            raise RefusedError(f"{self.name} refused the turn")
        answer = object_in(dig(body, "content", -1, "text"))  # Any thinking comes before it.
        return Reply(answer, dig(body, "usage", "input_tokens"), dig(body, "usage", "output_tokens"))
