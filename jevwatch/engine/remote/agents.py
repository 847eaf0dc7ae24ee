"""Ask through the `claude` or `codex` command that the user is signed in to, with all its powers switched off."""

import json
import os
import re
import shutil
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import orjson

from jevwatch.engine.remote import child
from jevwatch.engine.remote.service import (
    ABOUT_CONTENT,
    TOO_LONG,
    Json,
    Price,
    RefusedError,
    Reply,
    TooLongError,
    dig,
    needs_the_user,
    object_in,
    parsed,
    quoted,
)
from jevwatch.errors import EngineDownError, JevwatchError
from jevwatch_adapters.homes import codex_home

_PASSING = re.compile(r"(?i)\b(?:408|429|5\d\d)\b|overloaded|high demand|timed? ?out|connect")
_CLAUDE_FLAGS = (
    *("--print", "--output-format", "json", "--no-session-persistence"),
    *("--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--tools", ""),
)
_CODEX_FLAGS = "exec --json --ephemeral --skip-git-repo-check --ignore-rules --sandbox read-only".split()
_CODEX_CONFIG = (
    *'approval_policy="never" web_search="disabled" model_reasoning_effort="low" notify=[]'.split(),
    *"agents.enabled=false tools.experimental_request_user_input.enabled=false project_doc_max_bytes=0".split(),
    *"skills.include_instructions=false include_permissions_instructions=false".split(),
    "include_environment_context=false",
    *(
        f"features.{feature}=false"
        for feature in "hooks shell_tool unified_exec shell_snapshot view_image image_generation apps plugins goals "
        "multi_agent memories browser_use computer_use sleep_tool tool_suggest unbounded_connection_retries".split()
    ),
)
_NO_TOOLS: Json = {
    "tool_mode": None,
    "shell_type": "disabled",
    "apply_patch_tool_type": None,
    "multi_agent_version": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}


def _as_data(data: Json) -> str:
    """Even with no tools, Claude Code sends the file behind an `@path`, and Codex the skill behind a `$name`."""
    return orjson.dumps(data).decode().replace("@", r"\u0040").replace("$", r"\u0024")


class _Agent:
    command: str

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._model, self._seconds = settings["agent.model"], settings["timeout"]
        self.price = Price(settings["price.input"], settings["price.output"])
        self.name = f"{self._model or 'a small model'} through `{self.command}`"

    def check(self) -> None:
        self._program()

    def _program(self) -> str:
        if not (found := shutil.which(self.command)):
            raise needs_the_user(f"`{self.command}` is not on the PATH. Install it, or set agent.command.")
        return os.path.abspath(found)

    def _error(self, said: object) -> JevwatchError:
        message = quoted(said) or "it printed nothing"
        if TOO_LONG.search(message):
            return TooLongError(f"`{self.command}` found the turn too long ({message})")
        if ABOUT_CONTENT.search(message):
            return RefusedError(f"`{self.command}` refused the turn ({message})")
        if _PASSING.search(message):
            return EngineDownError(f"`{self.command}` cannot answer now ({message}). Turns wait.")
        return needs_the_user(
            f"`{self.command}` failed ({message}). Check its sign-in, its plan's limit, its version and agent.model."
        )


class Claude(_Agent):
    command = "claude"

    def call(self, request: Json) -> Reply:
        # The schema is only described: --json-schema works through a tool, and takes a second request.
        command = [self._program(), *_CLAUDE_FLAGS, "--model", self._model or "haiku"]
        command += ["--system-prompt", f"{request['instructions']}\n\nThe JSON Schema: {json.dumps(request['schema'])}"]
        with child.workplace() as folder:
            out, err = child.run(command, _as_data(request["data"]), folder, self._seconds)
        result = parsed(out)
        if isinstance(result, list):  # With `verbose` set, every message is printed.
            result = dig(result, -1)
        if dig(result, "stop_reason") == "refusal":
            raise RefusedError("`claude` refused the turn")
        if dig(result, "is_error") is not False:
            raise self._error(dig(result, "result") or err[-400:])
        counts = [dig(result, "usage", f"{kind}input_tokens") for kind in ("", "cache_creation_", "cache_read_")]
        tokens_in = sum(count for count in counts if isinstance(count, int))
        answer = object_in(result.get("result"))
        return Reply(answer, tokens_in, dig(result, "usage", "output_tokens"), result.get("total_cost_usd"))


class Codex(_Agent):
    command = "codex"

    def call(self, request: Json) -> Reply:
        with child.workplace() as folder:
            model = self._model_without_tools(folder)
            (folder / "models.json").write_bytes(orjson.dumps({"models": [model]}))
            (folder / "schema.json").write_bytes(orjson.dumps(request["schema"]))
            (folder / "instructions.md").write_text(request["instructions"], encoding="utf-8")
            servers = ",".join(f"{_toml(name)}={{enabled=false}}" for name in _mcp_servers())
            config = (
                *_CODEX_CONFIG,
                f"mcp_servers={{{servers}}}",
                f"model_catalog_json={_toml(folder / 'models.json')}",
                f"model_instructions_file={_toml(folder / 'instructions.md')}",
            )
            command = [self._program(), *_CODEX_FLAGS, "--model", model["slug"], "--output-schema", "schema.json"]
            command += [*(word for line in config for word in ("-c", line)), "-"]
            out, err = child.run(command, _as_data(request["data"]), folder, self._seconds)
        events = [parsed(line) for line in out.split("\n")]
        last = {str(dig(event, "item", "type") or dig(event, "type")): event for event in events}
        if "turn.completed" not in last:
            raise self._error(dig(last, "turn.failed", "error", "message") or err[-400:])
        answer, usage = object_in(dig(last, "agent_message", "item", "text")), dig(last, "turn.completed", "usage")
        return Reply(answer, dig(usage, "input_tokens"), dig(usage, "output_tokens"))

    def _model_without_tools(self, folder: Path) -> Json:
        """Codex takes a model's tools from its catalogue, not from flags, so it is given an entry that has none."""
        out, err = child.run([self._program(), "debug", "models"], "", folder, self._seconds)
        listed = dig(parsed(out), "models")
        if not isinstance(listed, list) or not all(isinstance(dig(model, "slug"), str) for model in listed or [None]):
            raise self._error(err[-400:])
        if self._model:
            entry: Json = next((model for model in listed if model["slug"] == self._model), listed[0])
            return entry | _NO_TOOLS | {"slug": self._model}
        small: list[Json] = [model for model in listed if re.search(r"-(?:luna|mini)\b", model["slug"])]
        if not small:
            raise needs_the_user("`codex` lists no small model. Run `jevwatch config set agent.model NAME`.")
        return small[0] | _NO_TOOLS


def _toml(text: object) -> str:
    return json.dumps(str(text), ensure_ascii=False)


def _mcp_servers() -> list[str]:
    """They must be switched off by name. Ignoring the user's config instead would lose its model provider."""
    path = codex_home() / "config.toml"
    try:
        return list(tomllib.loads(path.read_text(encoding="utf-8-sig")).get("mcp_servers", {}))
    except FileNotFoundError:
        return []
    except (OSError, ValueError) as error:
        raise needs_the_user(f"{path} cannot be read ({quoted(error)}).") from None


def installed() -> str | None:
    return next((agent.command for agent in (Claude, Codex) if shutil.which(agent.command)), None)


def chosen(settings: Mapping[str, Any]) -> Claude | Codex:
    command = installed() if settings["agent.command"] == "auto" else settings["agent.command"]
    return Codex(settings) if command == "codex" else Claude(settings)
