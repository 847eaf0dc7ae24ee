"""The operating system's word that a file has changed. It only hurries things up: notices can be lost."""

import os
from collections.abc import Callable
from contextlib import suppress

from watchdog.events import FileCreatedEvent, FileModifiedEvent, FileMovedEvent, FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch


class Notices:
    def __init__(self, on_change: Callable[[str], None]) -> None:
        self._on_change = on_change
        self._watches: dict[str, tuple[int, ObservedWatch]] = {}
        self._observer = Observer()
        self._observer.start()

    def watch(self, root: str) -> None:
        """Watch a folder if it exists, again if it was replaced. Raises `OSError` when the system has no room."""
        if not os.path.isdir(root):
            return
        inode = os.stat(root).st_ino
        if root in self._watches:
            watched, watch = self._watches[root]
            if watched == inode and any(each.watch == watch and each.is_alive() for each in self._observer.emitters):
                return
            del self._watches[root]
            with suppress(KeyError):
                self._observer.unschedule(watch)
        watch = self._observer.schedule(
            _Handler(root, self._on_change),
            os.path.realpath(root),
            recursive=True,
            event_filter=[FileCreatedEvent, FileModifiedEvent, FileMovedEvent],  # Not our own opening and closing.
        )
        self._watches[root] = (inode, watch)

    def stop(self) -> None:
        self._observer.stop()
        self._observer.join()


class _Handler(FileSystemEventHandler):
    """Reports paths as a walk of `root` would spell them, even if it is a link."""

    def __init__(self, root: str, on_change: Callable[[str], None]) -> None:
        self._root, self._real_root, self._on_change = root, os.path.realpath(root), on_change

    def on_any_event(self, event: FileSystemEvent) -> None:
        path = os.fsdecode(event.dest_path or event.src_path)
        if path.startswith(self._real_root):
            self._on_change(self._root + path.removeprefix(self._real_root))
