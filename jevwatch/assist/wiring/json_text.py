"""Change one value in JSON text and keep every other character, which loading and dumping it would not."""

import json
import re
from typing import Any, NamedTuple

from jevwatch.assist.wiring.keys import Keys

_decode = json.JSONDecoder().raw_decode
_TOKEN = re.compile(r"[^\s,:]")


class _Member(NamedTuple):
    start: int
    value: int
    end: int


def parse(text: str) -> Any:
    return json.loads(text) if text.strip() else {}


def _next(text: str, place: int) -> int:
    token = _TOKEN.search(text, place)
    return token.start() if token else len(text)


def _members(text: str, opener: int) -> dict[str | int, _Member]:
    members: dict[str | int, _Member] = {}
    end = opener + 1
    while text[start := _next(text, end)] not in "]}":
        key, value = _decode(text, start) if text[opener] == "{" else (len(members), start)
        if key in members:
            raise ValueError(f"it has the key {key!r} twice")
        end = _decode(text, value := _next(text, value))[1]
        members[key] = _Member(start, value, end)
    return members


def _margin(text: str, place: int) -> str:
    row = text[text.rfind("\n", 0, place) + 1 : place]
    return row[: len(row) - len(row.lstrip())]


def put(text: str, keys: Keys, value: Any) -> str:
    """Replace the value there, or add it last, along with any object or list that is missing on the way."""
    text = text if text.strip() else "{}\n"
    step = indented[1] if (indented := re.search(r"\n([ \t]+)", text)) else "  "

    def rendered(value: Any, margin: str) -> str:
        return json.dumps(value, indent=step).replace("\n", f"\n{margin}")

    opener, (key, *rest) = _next(text, 0), keys
    while member := (members := _members(text, opener)).get(key):
        if not rest:
            return text[: member.value] + rendered(value, _margin(text, member.start)) + text[member.end :]
        opener, (key, *rest) = member.value, rest
    for inner in reversed(rest):
        value = {inner: value} if isinstance(inner, str) else [value]
    outer = _margin(text, opener)
    row = f"\n{outer}{step}" + (f"{json.dumps(key)}: " if isinstance(key, str) else "") + rendered(value, outer + step)
    if not members:
        return f"{text[: opener + 1]}{row}\n{outer}{text[_next(text, opener + 1) :]}"
    end = max(member.end for member in members.values())
    return f"{text[:end]},{row}{text[end:]}"


def drop(text: str, keys: Keys) -> str:
    opener = _next(text, 0)
    for key in keys[:-1]:
        opener = _members(text, opener)[key].value
    members = _members(text, opener)
    gone, row = members[keys[-1]], list(members.values())
    if place := row.index(gone):
        return text[: row[place - 1].end] + text[gone.end :]
    return text[: gone.start if row[1:] else opener + 1] + text[_next(text, gone.end) :]
