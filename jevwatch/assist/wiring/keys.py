"""Paths into parsed settings."""

from typing import Any

Keys = tuple[str | int, ...]


def at(data: Any, keys: Keys) -> Any:
    """The value there, or None. Raises ValueError if something on the way is of the wrong shape."""
    for depth, key in enumerate(keys):
        shape, name = (dict, "an object") if isinstance(key, str) else (list, "a list")
        if not isinstance(data, shape):
            raise ValueError(f"{'.'.join(map(str, keys[:depth])) or 'its content'} is not {name}")
        members: dict[Any, Any] = data if isinstance(data, dict) else dict(enumerate(data))
        if key not in members:
            return None
        data = members[key]
    return data


def positions(data: Any, keys: Keys) -> range:
    """Of the list there, if there is one."""
    return range(0 if at(data, (*keys, 0)) is None else len(at(data, keys)))
