"""Time and memory of processes. Those that are still running are read from /proc."""

import re
import resource
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from bench.scratch import wait_for

Clock = Callable[[], float]


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(job: Callable[[], object], clock: Clock = time.perf_counter) -> float:
    began = clock()
    job()
    return clock() - began


def medians(*jobs: Callable[[], object], rounds: int, clock: Clock = time.perf_counter) -> list[float]:
    """The jobs take turns, so that a slow moment hits them alike."""
    times = [[timed(job, clock) for job in jobs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def cpu_seconds(pid: int) -> float:
    """Of all its threads, past and present. This is the clock id that clock_getcpuclockid(3) gives on Linux."""
    return time.clock_gettime(~pid << 3 | 2)


def resident_mb(pid: int) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


def wait_until_idle(pid: int) -> None:
    def is_idle() -> bool:
        return timed(lambda: time.sleep(0.75), lambda: cpu_seconds(pid)) < 0.01

    wait_for(is_idle, "the daemon to come to rest")
