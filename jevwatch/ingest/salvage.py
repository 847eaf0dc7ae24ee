"""Recovers the whole records from a line that is not valid JSON."""

import json
import re
from collections.abc import Callable

from jevwatch_adapters import Record

_MAX_FAILURES = 64  # Each can cost a pass over the line.
_OBJECT = re.compile(r'\{\s*"')
_NEXT_RECORD = re.compile(r"\s*(?:\{|\Z)")
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(ud[89a-f][0-9a-f]{2}))", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)


def salvage(line: bytes, recognises: Callable[[Record], bool]) -> tuple[list[Record], bool]:
    """The records in the line, and whether anything else in it was lost."""
    text = line.replace(b"\0", b"").decode("utf-8-sig", errors="replace").strip()
    text = _ESCAPE.sub(lambda match: "\ufffd" if match[1] else match[0], text)  # Lone surrogates.
    records: list[Record] = []
    position = kept_to = failures = 0
    lost = False
    while failures < _MAX_FAILURES and (match := _OBJECT.search(text, position)):
        start = match.start()
        try:
            record, position = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            position, failures = start + 1, failures + 1
            continue
        # An object nested in a cut record parses too, but a comma or a bracket follows it.
        if start == 0 or (_NEXT_RECORD.match(text, position) and recognises(record)):
            records.append(record)
            lost = lost or bool(text[kept_to:start].strip())
            kept_to = position
    return records, lost or kept_to < len(text)
