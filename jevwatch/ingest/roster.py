"""Knows which file is which log, across moves and compression."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence

from jevwatch.ingest import files
from jevwatch.ingest.follower import Follower
from jevwatch.ingest.position import Position
from jevwatch_adapters import Adapter
from jevwatch_adapters.fields import digest


class Roster:
    """A log's key is its client and its file name. A second file of the same name gets a suffix."""

    def __init__(self, adapters: Sequence[Adapter], stored: Iterable[tuple[str, bytes]]) -> None:
        self.roots = {os.path.abspath(root): adapter for adapter in adapters for root in adapter.roots()}
        self.by_path: dict[str, Follower] = {}
        self._by_name: dict[str, list[Follower]] = {}
        tools = {adapter.tool: adapter for adapter in adapters}
        for key, data in stored:
            adapter, position = tools.get(key.partition(":")[0]), Position.decode(data)
            if adapter and position and position.path not in self.by_path:
                self._add(Follower(key, position.path, adapter, position))

    def walk(self, on_error: Callable[[str, OSError], None]) -> Iterator[Follower]:
        """Every log on disk."""
        for root, adapter in self.roots.items():
            for path in files.walk(root, adapter.depth, on_error):
                if log := self.by_path.get(path):
                    yield log
                elif adapter.wants(files.log_name(path)):
                    yield self.admit(path, adapter)

    def owner(self, path: str) -> Adapter | None:
        """The adapter whose log this would be. Safe to call from any thread."""
        if path.endswith(files.SUFFIX):
            for root, adapter in self.roots.items():
                if path.startswith(root + os.sep) and path.count(os.sep, len(root) + 1) <= adapter.depth:
                    return adapter if adapter.wants(files.log_name(path)) else None
        return None

    def admit(self, path: str, adapter: Adapter) -> Follower:
        """The log at `path`: a known one, one that has moved there, or a new one."""
        if log := self.by_path.get(path):
            return log
        key = _name(adapter, path)
        namesakes = self._by_name.get(key, [])
        for log in namesakes:
            if not files.exists(log.path):
                self.by_path[path] = self.by_path.pop(log.path)
                log.path = path
                return log
        while any(log.key == key for log in namesakes):
            key = f"{_name(adapter, path)}:{digest(key, path)[:12]}"
        return self._add(Follower(key, path, adapter))

    def remove(self, log: Follower) -> None:
        del self.by_path[log.path]
        name = _name(log.adapter, log.path)
        self._by_name[name].remove(log)
        if not self._by_name[name]:
            del self._by_name[name]

    def _add(self, log: Follower) -> Follower:
        self.by_path[log.path] = log
        self._by_name.setdefault(_name(log.adapter, log.path), []).append(log)
        return log


def _name(adapter: Adapter, path: str) -> str:
    return files.storable(f"{adapter.tool}:{files.log_name(path)}")
