"""Lists the logs to read, in the clients' own folders or in those that the user names."""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import orjson

from jevwatch.ingest import files
from jevwatch.ingest.lines import Cursor, blocks
from jevwatch.ingest.salvage import salvage
from jevwatch_adapters import installed_adapters

_ANY_DEPTH = 64
_SNIFFED_LINES = 200


@dataclass(frozen=True, slots=True)
class Log:
    path: Path
    size: int
    mtime: float
    tool: str = ""
    """Empty for something that cannot be read as a log. Reading it says why."""


def find_logs(paths: Sequence[Path] = ()) -> list[Log]:
    """The logs in or under `paths`, known by their content, or else all of this user's. Oldest first."""
    found: dict[object, Log] = {}
    for path, tool in _named(paths) if paths else _in_roots():
        try:
            stamp = files.stamp(path)
        except OSError:
            stamp = None
        if stamp is None:
            found[path] = Log(Path(path), 0, 0.0)
        elif stamp.size:
            actual = path + files.COMPRESSED if stamp.compressed else path
            found.setdefault(stamp, Log(Path(actual), stamp.size, stamp.mtime, tool))
    return sorted(found.values(), key=lambda log: (log.mtime, str(log.path)))


def _in_roots() -> Iterator[tuple[str, str]]:
    closed: list[str] = []
    for adapter in installed_adapters():
        for root in adapter.roots():
            for path in files.walk(str(root), adapter.depth, lambda folder, _: closed.append(folder)):
                if adapter.wants(files.log_name(path)):
                    yield path, adapter.tool
    yield from ((folder, "") for folder in closed)


def _named(paths: Sequence[Path]) -> Iterator[tuple[str, str]]:
    closed: list[str] = []
    for named in map(str, paths):
        if not os.path.isdir(named):
            yield named, _sniff(named) or ""
            continue
        # Links are not followed in general, but a client's folder is often one.
        linked = (os.path.join(named, f".{adapter.tool}") for adapter in installed_adapters())
        for top in (named, *filter(os.path.islink, linked)):
            for path in files.walk(top, _ANY_DEPTH, lambda folder, _: closed.append(folder), links=False):
                if (tool := _sniff(path)) is not None:
                    yield path, tool
    yield from ((folder, "") for folder in closed)


def _sniff(path: str) -> str | None:
    """The client that wrote a file: None if no known one did, and "" if the file cannot be read."""
    try:
        if (stamp := files.stamp(path)) is None:
            return None
        with files.open_log(path + files.COMPRESSED if stamp.compressed else path) as stream:
            for line in islice(_lines(stream), _SNIFFED_LINES):
                if tool := _writer(line):
                    return tool
    except OSError:
        return ""
    return None


def _lines(stream: files.Stream) -> Iterator[bytes]:
    for chunk, start, end in blocks(stream, Cursor(), allowance=math.inf, stop=math.inf, on_too_long=lambda: None):
        yield from chunk[start:end].split(b"\n", _SNIFFED_LINES)


def _writer(line: bytes) -> str | None:
    records = None
    with suppress(orjson.JSONDecodeError):
        records = [orjson.loads(line)]
    for adapter in installed_adapters():
        for record in records or salvage(line, adapter.recognises)[0]:
            if isinstance(record, dict) and adapter.recognises(record):
                return adapter.tool
    return None
