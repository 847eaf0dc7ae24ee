"""Every setting: its default and the values it takes."""

import math
from typing import Any, NamedTuple

from jevwatch.errors import JevwatchError

GUARD_MODES = ("off", "warn", "ask", "block")  # Loosest first.


class Setting(NamedTuple):
    default: str | float | bool
    help: str
    choices: tuple[str, ...] = ()
    most: float = math.inf


SETTINGS = {
    "engine": Setting("local", "Who decides what a turn holds.", ("local",)),
    "model_dir": Setting("", "A folder that holds the base model, instead of downloading it."),
    "thresholds.save": Setting(0.6, "A fact is saved from this probability.", most=1),
    "thresholds.review": Setting(0.2, "A fact goes to review from this probability.", most=1),
    "thresholds.supersede": Setting(0.8, "A reversal replaces its line from this probability.", most=1),
    "guard.mode": Setting("ask", "What the guard does about a call that breaks a rule.", GUARD_MODES),
    "keep_days": Setting(30.0, "Days for which a decided turn's text is kept, for `why`.", most=36500),
}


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
