"""POST JSON to a service, and tell an outage from an account's trouble from a refusal of one turn."""

import math
import random
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

import orjson

from jevwatch.config import keys
from jevwatch.config.keys import Key
from jevwatch.config.settings import is_url
from jevwatch.engine.remote.service import (
    ABOUT_CONTENT,
    TOO_LONG,
    Json,
    RefusedError,
    TooLongError,
    dig,
    needs_the_user,
    parsed,
    quoted,
)
from jevwatch.errors import EngineDownError, JevwatchError
from jevwatch.scrub import REDACTED

if TYPE_CHECKING:
    import httpx

FIRST_PAUSE, LONGEST_PAUSE = 0.5, 3.0
"""A blip is waited out here. Anything longer is left to the queue, whose backoff survives a restart."""
_LARGEST_ANSWER = 1 << 20
_GATEWAYS = {"ai-gateway.vercel.sh": "vercel", "openrouter.ai": "openrouter"}
_ZERO_RETENTION: dict[str, Json] = {
    "vercel": {"providerOptions": {"gateway": {"zeroDataRetention": True}}},
    "openrouter": {"provider": {"zdr": True}},
}
_MESSAGE_PATHS = ("error", "error.message", "message", "detail", "detail.message", "detail.error_type")
_NO_CREDIT = re.compile(r"(?i)billing_error|insufficient.(?:quota|credit|funds)|credit balance")
_ABOUT_SETUP = re.compile(
    r"(?i)api_usage_error|\bmodel|api.key|response_format|output_config|json_schema|unsupported|retention|\bzdr"
)


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    text: str

    @property
    def wait(self) -> float:
        """The seconds that the service asks us to wait."""
        for header, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
            with suppress(KeyError, ValueError):
                if math.isfinite(number := float(self.headers[header])):
                    return max(0, number * unit)
        with suppress(KeyError, ValueError, OverflowError):
            return max(0, parsedate_to_datetime(self.headers["retry-after"]).timestamp() - time.time())
        return 0

    @property
    def message(self) -> str:
        """Never the whole of a JSON body, which may echo the turn."""
        body = parsed(self.text)
        found = [*(dig(body, *path.split(".")) for path in _MESSAGE_PATHS), dig(body, "detail", 0, "msg")]
        return quoted(next((text for text in found if isinstance(text, str)), ""))

    @property
    def cause(self) -> str:
        """The message with its codes, to be matched."""
        body = parsed(self.text)
        codes = dig(body, "detail", "error_type"), dig(body, "error", "code"), dig(body, "error", "type")
        return f"{self.message} {codes}"

    @property
    def is_passing(self) -> bool:
        return (self.status in (408, 429) or self.status >= 500) and not _NO_CREDIT.search(self.cause)


class Endpoint:
    """`service` names its settings and its stored key. `variable` may hold the key instead."""

    def __init__(self, service: str, base_url: str, variable: str, zero_retention: str) -> None:
        self._service, self._base_url, self._variable = service, base_url.rstrip("/"), variable
        address = urlsplit(base_url if is_url(base_url) else "")
        self.host = address.hostname or "nowhere"
        self.place = address.netloc
        self.gateway = _GATEWAYS.get(self.host, "")
        self._extra = _ZERO_RETENTION.get(self.gateway if zero_retention == "auto" else zero_retention, {})

    def key(self) -> Key | None:
        """Read anew for each call, so that a running daemon takes a new one."""
        try:
            return keys.find(self._service, self._variable)
        except (JevwatchError, OSError) as error:
            raise needs_the_user(str(error)) from None

    def check(self, *, needs_key: bool) -> None:
        if not self.place:
            raise needs_the_user(f"The base URL is not an http(s) address. Set {self._service}.base_url.")
        if not self.key() and needs_key:
            raise needs_the_user(
                f"There is no key for {self.place}. Run `jevwatch key {self._service}`, or set {self._variable}."
            )

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        # Text meant for this machine must not go out through a proxy. Redirects are not followed either.
        is_local = self.host in ("localhost", "::1") or self.host.startswith("127.")
        headers = {"User-Agent": "jevwatch", "Accept": "application/json", "Content-Type": "application/json"}
        return httpx.Client(headers=headers, trust_env=not is_local)

    def post(self, path: str, headers: Mapping[str, str], body: Json, seconds: float, retries: int = 2) -> Json:
        content = orjson.dumps(body | self._extra)
        for attempt in range(retries + 1):
            response = self._send(path, headers, content, seconds)
            if not response.is_passing or attempt == retries or response.wait > LONGEST_PAUSE:
                break
            time.sleep(max(response.wait, FIRST_PAUSE * 2**attempt * random.uniform(0.75, 1)))
        if response.status != 200:
            raise self._error(response)
        if not isinstance(answer := parsed(response.text), dict):
            raise EngineDownError(f"{self.place} did not answer with JSON. Check {self._service}.base_url.")
        return answer

    def _send(self, path: str, headers: Mapping[str, str], content: bytes, seconds: float) -> Response:
        import httpx

        deadline, data = time.monotonic() + seconds, b""
        try:
            with self._client.stream(
                "POST", self._base_url + path, headers=headers, content=content, timeout=seconds
            ) as response:
                for chunk in response.iter_bytes():
                    data += chunk
                    if len(data) > _LARGEST_ANSWER or time.monotonic() > deadline:
                        raise httpx.ReadError("the answer does not end")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            reason = quoted(error) or type(error).__name__
            raise EngineDownError(f"{self.place} cannot be reached ({reason}). Turns wait.") from None
        text = data.decode(errors="replace")
        if response.status_code != 200 and (key := self.key()):
            text = text.replace(key.secret, REDACTED)  # Some services quote a wrong key back.
        return Response(response.status_code, response.headers, text)

    def _error(self, response: Response) -> JevwatchError:
        status, cause = response.status, response.cause
        said = f"({status}: {response.message})" if response.message else f"({status})"
        if response.is_passing:
            return EngineDownError(f"{self.place} is busy or down {said}. Turns wait.", retry_after=response.wait)
        if status == 402 or _NO_CREDIT.search(cause):
            return needs_the_user(f"The account at {self.place} has no credit {said}. Top it up.")
        if status == 413 or TOO_LONG.search(cause):
            return TooLongError(f"{self.place} found the turn too long {said}")
        # A 403 in HTML comes from the firewall in front, which dislikes some shell snippets and paths.
        is_firewall = status == 403 and response.text.lstrip().startswith("<")
        if is_firewall or ABOUT_CONTENT.search(cause) or (status in (400, 422) and not _ABOUT_SETUP.search(cause)):
            return RefusedError(f"{self.place} refused the turn {said}")
        if status in (401, 403):
            refused = repr(self.key()) if self.key() else "a call without a key"
            return needs_the_user(f"{self.place} does not accept {refused} {said}. Run `jevwatch key {self._service}`.")
        return needs_the_user(
            f"{self.place} does not take this model or request {said}. "
            f"Check {self._service}.model and {self._service}.base_url."
        )
