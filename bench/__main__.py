"""Time jevwatch through its real interfaces, and print a table of ratios against baselines from the same run."""

import os
import platform
import shutil
import signal
import sys
import tempfile
import time
from collections import deque
from contextlib import ExitStack, closing
from functools import cache

import click

from bench import meters
from bench.result import HEADER
from bench.rows import ROWS
from bench.scratch import JEVWATCH, BenchError, Scratch
from bench.trial import Trial
from jevwatch.engine.model import files


@click.command(epilog="Example: python -m bench turns-heavy recall --scale 0.1")
@click.argument("names", metavar="[ROW]...", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--scale", type=click.FloatRange(0, min_open=True), default=1.0, help="Multiply every input's size.")
@click.option("--only", type=click.Choice(["small", "large"]), help="Measure one of the two sizes.")
@click.option("--ccusage", type=click.Path(exists=True, dir_okay=False), help="Its program, if it is not on PATH.")
@click.option("--cpu", is_flag=True, help="Time commands by the CPU they use, which is steadier on a busy machine.")
def main(names: tuple[str, ...], scale: float, only: str | None, ccusage: str | None, cpu: bool) -> None:
    """Measure the rows named, or all. docs/speed.md describes them."""
    if sys.platform != "linux" or not os.path.exists(JEVWATCH):
        raise click.ClickException("The benchmark needs Linux, and jevwatch installed for this Python.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the daemons and files are cleared away.
    files.ensure()
    began, clock = time.monotonic(), meters.children_cpu if cpu else time.perf_counter
    ccusage = os.path.abspath(ccusage) if ccusage else shutil.which("ccusage")
    click.echo(HEADER)
    with ExitStack() as stack:
        # Each row clears up after itself, unless it is interrupted while doing so.
        tempfile.tempdir = stack.enter_context(tempfile.TemporaryDirectory(prefix="jevwatch-bench-"))

        @cache
        def indexed(lines: int) -> Scratch:
            scratch = stack.enter_context(Scratch(lines))
            scratch.json("search", "anything")
            return scratch

        sizes = [size == "large" for size in ([only] if only else ["small", "large"])]
        runs = [
            (name, stack.enter_context(closing(row(Trial(is_large, scale, clock, ccusage, indexed)))))
            for name, row in ROWS.items()
            if name in (names or ROWS)
            for is_large in sizes
        ]
        is_whole = _print_results(deque(runs))
    machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
    absent = "".join(
        f" {tool} was not found." for tool, at in (("ccusage", ccusage), ("node", shutil.which("node"))) if not at
    )
    click.echo(f"\n{machine}. Scale {scale:g}, {time.monotonic() - began:.0f} s in all.{absent}")
    sys.exit(0 if is_whole else 1)


def _print_results(runs: deque) -> bool:
    """Whether every row could be measured. A missed target is a result, not a failure."""
    is_whole = True
    while runs:
        name, run = runs.popleft()
        try:
            for result in run:
                if result is None:
                    runs.append((name, run))
                    break
                click.echo(result)
        except BenchError as error:
            click.echo(f"{name} failed: {error}", err=True)
            is_whole = False
    return is_whole


main()
