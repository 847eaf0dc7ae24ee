"""Cuts a stream into blocks of whole lines, holding no line longer than the cap."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import orjson

from jevwatch.ingest.files import Stream

CHUNK = 256 * 1024  # Small enough to stay in the processor's cache between the read and the searches.
MAX_LINE = 32 * 1024 * 1024


@dataclass(slots=True)
class Cursor:
    """How far a log has been consumed: to the end of a record, or into a line that is being discarded."""

    offset: int = 0
    discarding: bool = False
    at_end: bool = False


def blocks(
    stream: Stream, cursor: Cursor, *, allowance: float, stop: float, on_too_long: Callable[[], None]
) -> Iterator[tuple[bytes, int, int]]:
    """Yield `(chunk, start, end)`, where `chunk[start:end]` is whole lines that begin at `cursor.offset`.

    Reading ends at the offset `stop`, or at the first line's end after
    `allowance` bytes. Half a record at the end is left for the next call.
    """
    read_to = first = cursor.offset
    pieces: list[bytes | memoryview] = []  # Views, so that a line which spans chunks is copied once.
    cursor.at_end = False
    stream.seek(first)
    while cursor.offset - first < allowance:
        chunk = stream.read(int(min(CHUNK, stop - read_to)))
        if not chunk:
            if _is_whole(last := b"".join(pieces)):
                yield last + b"\n", 0, len(last) + 1
                cursor.offset = read_to
            cursor.at_end = True
            return
        base, read_to = read_to, read_to + len(chunk)
        start = chunk.find(b"\n") + 1
        if not cursor.discarding and base + (start or len(chunk)) - cursor.offset > MAX_LINE:
            pieces, cursor.discarding = [], True
            on_too_long()
        if not start:
            if cursor.discarding:
                cursor.offset = read_to
            else:
                pieces.append(chunk)
            continue
        if not cursor.discarding:
            line, pieces = b"".join([*pieces, memoryview(chunk)[:start]]), []
            yield line, 0, len(line)
        cursor.offset, cursor.discarding = base + start, False
        end = chunk.rfind(b"\n") + 1
        yield chunk, start, end
        cursor.offset, pieces = base + end, [memoryview(chunk)[end:]]


def _is_whole(unterminated: bytes) -> bool:
    """No part of an object is itself valid JSON, so a last record need not wait for its newline."""
    try:
        return unterminated.endswith((b"}", b"}\r")) and isinstance(orjson.loads(unterminated), dict)
    except orjson.JSONDecodeError:
        return False
