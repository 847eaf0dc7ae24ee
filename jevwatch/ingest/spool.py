"""Writes logs' turns to a file, so that a whole history can be sorted without holding its text.

Each line is a JSON header, then for a turn a tab and its fields.
Run as a module, it spools the pickled jobs on stdin to stdout.
"""

import os
import pickle
import sys
from collections.abc import Iterator
from typing import IO

import orjson

from jevwatch.ingest import files
from jevwatch.ingest.lines import CHUNK
from jevwatch.ingest.problems import Problem, reason
from jevwatch.ingest.reader import Checkpoint, Reader
from jevwatch_adapters import Adapter

Job = tuple[int, str, Adapter | None]
"""A log's number, path and adapter. Finding the adapter by its name would double a worker's start."""

_ALLOWANCE = 8 * 1024 * 1024


def spool(job: Job, out: IO[bytes]) -> None:
    """Write `["turn", ...]` and `["problem", ...]` lines for one log, then `["done", number]`."""
    out.writelines(_lines(*job))
    out.write(orjson.dumps(["done", job[0]]) + b"\n")


def _lines(number: int, path: str, adapter: Adapter | None) -> Iterator[bytes]:
    if adapter is None:
        yield _problem(Problem.UNREADABLE, f"{path}: {_why_not(path)}")
        return
    reader = Reader(adapter, Checkpoint.start(files.storable(files.log_name(path))))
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
    return orjson.dumps(["problem", files.storable(f"{problem}: {detail}")]) + b"\n"


if __name__ == "__main__":
    with open(sys.stdout.fileno(), "wb", buffering=CHUNK) as stdout:
        for each in pickle.load(sys.stdin.buffer):
            spool(each, stdout)
            stdout.flush()
    os._exit(0)  # The parent is waiting, and there is nothing to clean up.
