"""The seam between a client's log format and the code that reads files."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from jevwatch_adapters.events import Event

Record = dict[str, Any]

State = dict[str, str | int]
"""What a parser needs in order to start in the middle of a log. It is stored, so it must hold no chat text.

It starts as `{"session": <the log's name>}`. A parser may set three keys that the reader looks at:

- `unattended`: the log has a reason to hold no turns.
- `started`: when the log began, which tells an original from its later copies.
- `holding`: the parser has text in memory for a later prompt, so a reread must not start here.
"""


class Parser(Protocol):
    """Interprets one log's records, in order."""

    def events(self, record: Record) -> Iterable[Event]:
        """Say what a record means. An exception counts the record as damaged."""

    def ignores(self, chunk: bytes, start: int, end: int) -> bool:
        """Say whether the line `chunk[start:end]` surely means nothing, which saves parsing it."""
        return False


class Adapter(Protocol):
    """One client that writes its sessions as JSON lines."""

    tool: str
    depth: int
    """How many folders may lie between a root and a log."""

    def roots(self) -> Sequence[Path]:
        """The folders that hold logs. They need not exist."""

    def wants(self, name: str) -> bool:
        """Say whether `<name>.jsonl` under a root can hold a human's turns."""

    def recognises(self, record: Record) -> bool:
        """Say whether this is one of the client's top-level records."""

    def parser(self, state: State) -> Parser:
        """Start reading at the point where `state` was saved. The parser updates it in place."""


@cache
def installed_adapters() -> tuple[Adapter, ...]:
    """Load every adapter in the entry-point group `jevwatch.adapters`."""
    import logging
    from importlib.metadata import entry_points

    adapters: dict[str, Adapter] = {}
    for entry in sorted(entry_points(group="jevwatch.adapters"), key=lambda entry: entry.name):
        try:
            adapter = entry.load()()
            adapters[adapter.tool] = adapter
        except Exception as error:  # One broken plugin must not stop the other clients' logs.
            logging.getLogger(__name__).warning("The adapter %s failed to load: %r", entry.name, error)
    return tuple(adapters.values())
