"""Reads whole logs once, for listing and replay."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile
from typing import IO

from jevwatch.ingest.discover import Log, find_logs
from jevwatch.ingest.index import Index
from jevwatch.ingest.lines import CHUNK
from jevwatch.ingest.spool import Job, spool
from jevwatch_adapters import Turn, installed_adapters

__all__ = ["Log", "find_logs", "read_turns"]

WORKER_HANDICAP = 48 * 1024 * 1024  # About as many bytes as are read while another interpreter starts.
_MAX_PROCESSES = 4


def read_turns(
    logs: Iterable[Log],
    on_log: Callable[[Log], None] | None = None,
    on_problem: Callable[[str], None] | None = None,
) -> Iterator[Turn]:
    """Each turn once, in its final form, in the order sent. Open turns close at the end of their file.

    All logs are read, with a call to `on_log` after each, before the first turn comes. Meanwhile the text waits in
    temporary files that have no name.
    """
    index = Index(list(logs), on_log or (lambda _: None), on_problem or (lambda _: None))
    mine, *others = _share_out(index.logs)
    with ExitStack() as stack:
        own = stack.enter_context(TemporaryFile(buffering=CHUNK))
        workers = [worker for jobs in others if jobs and (worker := _start_worker(jobs, stack))]

        def read_here(jobs: Iterable[Job]) -> None:
            for job in jobs:
                spool(job, own)
                own.flush()
                for file in (own, *(out for _, out in workers)):
                    index.absorb(file.fileno())

        read_here(mine)
        for process, out in workers:
            process.wait()
            index.absorb(out.fileno())
        read_here(job for jobs in others for job in jobs if job[0] not in index.done)  # If a worker failed.
        yield from index.turns()


def _share_out(logs: list[Log]) -> list[list[Job]]:
    """Even shares, this process's first. Workers start with a handicap, so a small history needs none."""
    shares: list[list[Job]] = [[] for _ in range(min(os.cpu_count() or 1, _MAX_PROCESSES))]
    loads = [0] + [WORKER_HANDICAP] * (len(shares) - 1)
    adapters = {adapter.tool: adapter for adapter in installed_adapters()}
    for number, log in sorted(enumerate(logs), key=lambda item: -item[1].size):
        lightest = loads.index(min(loads))
        shares[lightest].append((number, str(log.path), adapters.get(log.tool)))
        loads[lightest] += log.size
    return [sorted(share) for share in shares]


def _start_worker(jobs: list[Job], stack: ExitStack) -> tuple[subprocess.Popen[bytes], IO[bytes]] | None:
    """Not `multiprocessing`: forking is unsafe among the daemon's threads, and results would pass through memory."""
    with suppress(OSError, pickle.PicklingError, TypeError, AttributeError), TemporaryFile() as work:
        out = stack.enter_context(TemporaryFile())  # noqa: SIM115 (the stack closes it)
        pickle.dump(jobs, work)  # If a plugin's adapter cannot be pickled, its logs are read here.
        work.seek(0)
        command = [sys.executable, "-P", "-m", "jevwatch.ingest.spool"]
        process = stack.enter_context(subprocess.Popen(command, stdin=work, stdout=out, stderr=subprocess.DEVNULL))
        stack.callback(process.kill)
        return process, out
    return None
