"""The lines that a turn is judged against."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from jevwatch import clock
from jevwatch.engine.protocol import Known
from jevwatch.memory.line import Memory
from jevwatch.scrub import scrub
from jevwatch.store.lines import BY_AGENT, Record
from jevwatch.text import well_formed


@lru_cache(maxsize=8192)
def scrubbed_line(text: str) -> str:
    """A line typed by hand may hold a secret, and an engine may be remote."""
    return scrub(well_formed(text))


class Deferred(Sequence[Known]):
    """Made when first looked at. Most turns hold no fact, and so cost the same however long the file is."""

    def __init__(self, make: Callable[[], list[Known]]) -> None:
        self._lines = cache(make)

    def __len__(self) -> int:
        return len(self._lines())

    def __iter__(self) -> Iterator[Known]:
        return iter(self._lines())

    def __getitem__(self, place: Any) -> Any:
        return self._lines()[place]


def known_at(
    ts: str, predates_opt_in: bool, memories: Sequence[Memory], records: Mapping[str, Record], turn: str | None = None
) -> list[Known]:
    """The live lines, and those that were ended after the turn was sent, which it must not bring back."""
    said_at = {memory.id: memory.ts for memory in memories}
    known, now = [], max(ts, clock.stamp())
    for memory in memories:
        record = records.get(memory.id)
        from_user = not (record and record.origin in BY_AGENT and record.text == memory.text)
        if memory.live:
            # A line typed by hand has no date, and one dated in the future comes from a wrong clock.
            is_newer = memory.ts > ts if "" < memory.ts <= now else predates_opt_in
            topic = record.topic if record else ""
            known.append(Known(memory.id, memory.kind, scrubbed_line(memory.text), from_user, is_newer, topic))
        elif (memory.retired or said_at.get(memory.by, "")) > ts:
            known.append(
                Known(memory.id, record.kind if record else "decision", scrubbed_line(memory.text), from_user, True)
            )
    # A line deleted by hand, or forgotten on another branch, is in the records alone.
    known += [
        Known(record.id, record.kind, record.text, outlives_turn=True)
        for record in records.values()
        if record.id not in said_at
        and (record.forgotten > ts or ((predates_opt_in or record.turn == turn) and record.state != "writing"))
    ]
    return known
