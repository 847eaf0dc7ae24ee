"""Writes logs' turns to a file, so that a whole history can be sorted without holding its text.

Each line is a JSON header, then for a turn a tab and its fields.
Run as a module, it spools the jobs on stdin to stdout.
"""

import json
import os
import sys
from collections.abc import Iterator
from typing import IO

import orjson

from jevwatch.ingest import files
from jevwatch.ingest.problems import Problem, reason
from jevwatch.ingest.reader import Checkpoint, Reader
from jevwatch_adapters import installed_adapters

Job = tuple[int, str, str]
"""A log's number, path and tool."""

_ALLOWANCE = 8 * 1024 * 1024


def spool(job: Job, out: IO[bytes]) -> None:
    """Write `["turn", ...]` and `["problem", ...]` lines for one log, then `["done", number]`."""
    out.writelines(_lines(*job))
    out.write(orjson.dumps(["done", job[0]]) + b"\n")


def _lines(number: int, path: str, tool: str) -> Iterator[bytes]:
    adapter = next((adapter for adapter in installed_adapters() if adapter.tool == tool), None)
    if adapter is None:
        yield _problem(Problem.UNREADABLE, f"{path}: {_why_not(path)}")
        return
    reader = Reader(adapter, Checkpoint.start(files.printable(files.log_name(path))))
    try:
        with files.open_log(path) as stream:
            while not reader.cursor.at_end:
                yield from _drain(reader, number, path)
                reader.read(stream, allowance=_ALLOWANCE)
    except OSError as error:
        yield _problem(Problem.UNREADABLE, f"{path}: {reason(error)}")
    reader.conversation.close()
    yield from _drain(reader, number, path)


def _why_not(path: str) -> str:
    if not os.access(path, os.R_OK):
        return "Permission denied" if os.path.exists(path) else "No such file or directory"
    return "Not the log of a known client"


def _drain(reader: Reader, number: int, path: str) -> Iterator[bytes]:
    for turn in reader.conversation.take():
        header = ["turn", number, turn.id, turn.ts, reader.state.get("started") or turn.ts, bool(turn.assistant)]
        fields = [getattr(turn, name) for name in turn.__slots__]
        yield b"%b\t%b\n" % (orjson.dumps(header), orjson.dumps(fields))
    for problem, offset in reader.problems:
        yield _problem(problem, f"{path}, byte {offset}")
    reader.problems.clear()


def _problem(problem: Problem, detail: str) -> bytes:
    return orjson.dumps(["problem", files.printable(f"{problem}: {detail}")]) + b"\n"


if __name__ == "__main__":
    for each in json.load(sys.stdin):
        spool(each, sys.stdout.buffer)
        sys.stdout.buffer.flush()
