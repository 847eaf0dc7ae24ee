"""Add or remove one table of TOML text. Done by lines: tomlkit would remove the next table's comments along with it."""

import re
import tomllib
from typing import Any

from jevwatch.assist.wiring.keys import Keys, at


def parse(text: str) -> Any:
    return tomllib.loads(text)


def _name(keys: Keys) -> str:
    return ".".join(map(str, keys))


def put(text: str, keys: Keys, value: Any) -> str:
    import tomlkit

    if at(parse(text), keys) is not None:
        text = drop(text, keys)
    gap = "" if not text else "\n" if text.endswith("\n") else "\n\n"
    table = f"[{_name(keys)}]\n{tomlkit.dumps(value)}"
    text += gap + (table.rstrip() if gap == "\n\n" else table)
    try:
        parse(text)
    except tomllib.TOMLDecodeError:
        raise ValueError(f"{keys[0]} is an inline table, to which [{_name(keys)}] cannot be added") from None
    return text


def drop(text: str, keys: Keys) -> str:
    """The table and its subtables, each from its header to its last value."""
    header = rf"^[ \t]*\[{re.escape(_name(keys))}(?:\.[^\]\n]+)?\].*"
    values = r"(?:(?:\n[ \t]*(?:#.*)?(?=\n))*\n[ \t]*[^\s#\[].*)*"
    left = re.sub(rf"\n\n{header}{values}|{header}{values}\n?", "", text, flags=re.MULTILINE)
    if at(parse(left), keys) is not None:
        raise ValueError(f"{_name(keys)} is not written as a table of its own")
    return left
