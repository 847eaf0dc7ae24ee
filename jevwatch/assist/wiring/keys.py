"""Paths into parsed settings."""

from typing import Any

Keys = tuple[str | int, ...]


def at(data: Any, keys: Keys) -> Any:
    """The value there, or None. Raises ValueError if something on the way is of the wrong shape."""
    for depth, key in enumerate(keys):
        name = "an object" if isinstance(key, str) else "a list"
        if type(data) is not (dict if isinstance(key, str) else list):
            raise ValueError(f"{'.'.join(map(str, keys[:depth])) or 'its content'} is not {name}")
        if key not in (data if isinstance(key, str) else range(len(data))):
            return None
        data = data[key]
    return data


def positions(data: Any, keys: Keys) -> range:
    """Of the list there, if there is one."""
    return range(0 if at(data, (*keys, 0)) is None else len(at(data, keys)))
