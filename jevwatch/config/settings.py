"""Every setting: its default and the values it takes."""

import math
import re
from typing import Any, NamedTuple

from jevwatch.errors import JevwatchError

GUARD_MODES = ("off", "warn", "ask", "block")  # Loosest first.


class Setting(NamedTuple):
    default: str | float | bool
    help: str
    choices: tuple[str, ...] = ()
    most: float = math.inf


SETTINGS = {
    "engine": Setting("local", "Who decides what a turn holds.", ("local", "jev", "llm", "agent")),
    "writer": Setting("none", "Who rewords the lines of the local or jev engine.", ("none", "llm", "agent")),
    "model_dir": Setting("", "A folder that holds the base model, instead of downloading it."),
    "thresholds.save": Setting(0.55, "A fact is saved from this probability.", most=1),
    "thresholds.review": Setting(0.13, "A fact goes to review from this probability.", most=1),
    "thresholds.supersede": Setting(0.8, "A reversal replaces its line from this probability.", most=1),
    "guard.mode": Setting("ask", "What the guard does about a call that breaks a rule.", GUARD_MODES),
    "keep_days": Setting(30.0, "Days for which a decided turn's text is kept, for `why`.", most=36500),
    "cap.calls": Setting(2000.0, "The most calls to a remote engine in a day."),
    "cap.usd": Setting(1.0, "The most US dollars spent on a remote engine in a day."),
    "price.input": Setting(1.0, "US dollars for a million tokens to an LLM that reports no cost."),
    "price.output": Setting(5.0, "US dollars for a million tokens from it."),
    "timeout": Setting(120.0, "Seconds to wait for a remote engine's answer.", most=3600),
    "zero_retention": Setting(
        "auto", "Whose zero-retention switch is sent; auto goes by the URL.", ("auto", "vercel", "openrouter", "off")
    ),
    "jev.base_url": Setting("", "A gateway or compatible server, instead of TypeSafe."),
    "jev.model": Setting("", "The Jev model, instead of the latest."),
    "jev.checks": Setting(False, "Also ask Jev about close calls of the gate, the guard and the audit."),
    "llm.api": Setting("openai", "The API that the LLM speaks.", ("openai", "anthropic")),
    "llm.base_url": Setting("", "The LLM's address, instead of OpenAI's or Anthropic's."),
    "llm.model": Setting("", "The LLM's name."),
    "agent.command": Setting("auto", "The client that the agent engine runs.", ("auto", "claude", "codex")),
    "agent.model": Setting("", "Its model, instead of a small one."),
}


def is_about_engines(key: str) -> bool:
    """Whether changing it may mend what holds the queue."""
    first = key.partition(".")[0]
    return first in ("engine", "writer", "cap", "price", "timeout", "zero_retention", "jev", "llm", "agent")


def is_url(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?(?:/[^\s?#]*)?", text, re.ASCII))


def setting(key: str) -> Setting:
    if key not in SETTINGS:
        raise JevwatchError(f"There is no setting {key!r}. The settings are: {', '.join(SETTINGS)}.")
    return SETTINGS[key]


def checked(key: str, value: object) -> str | float | bool:
    """The value in its setting's type, whether it was typed on a command line or read from TOML."""
    default, _, choices, most = setting(key)
    word = str(value).strip()
    if isinstance(default, bool):
        return _one_of(key, word, ("true", "false")) == "true"
    if key.endswith(".base_url") and word and not is_url(word):
        raise JevwatchError(f"{key} takes an address such as http://localhost:11434/v1, with no key or query in it.")
    if isinstance(default, str):
        return _one_of(key, word, choices) if choices else word
    try:
        number = float(word)
    except ValueError:
        number = math.nan
    if not 0 <= number <= most:
        raise JevwatchError(
            f"{key} takes a number from 0{f' to {most:g}' if most < math.inf else ' up'}, not {word!r}."
        )
    return number


def _one_of(key: str, word: str, choices: tuple[str, ...]) -> str:
    if word.lower() not in choices:
        raise JevwatchError(f"{key} is one of {', '.join(choices)}, not {word!r}.")
    return word.lower()


def flattened(table: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested TOML tables as dotted, lower-case keys."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        name = prefix + key.lower()
        flat |= flattened(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return flat
