"""What every row is given."""

import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from bench import meters
from bench.scratch import JEVWATCH, Command, Scratch, helper

IMPORT_CLICK = [sys.executable, "-c", "import click"]
NODE = ["node", "-e", "0"]


@dataclass(frozen=True)
class Trial:
    is_large: bool
    scale: float
    clock: meters.Clock
    """For commands that run and exit."""
    ccusage: str | None
    indexed: Callable[[int], Scratch]
    """A project with that many lines, all embedded. Rows share it, and must not change its file."""

    def size(self, small: float, large: float) -> int:
        return max(1, round((large if self.is_large else small) * self.scale))

    def race(self, scratch: Scratch, *commands: Command, rounds: int = 11) -> list[float]:
        jobs = (partial(scratch.run, command, keep_output=False) for command in commands)
        return meters.medians(*jobs, rounds=rounds, clock=self.clock)

    def with_model_time(self, scratch: Scratch, *arguments: str, stdin: bytes = b"") -> tuple[float, float]:
        """A command's time, and the CPU time that it spent inside the model."""
        began = self.clock()
        printed = scratch.run(helper("model_time", JEVWATCH, *arguments), stdin)
        return self.clock() - began, float(printed.split()[-1])


def node_time(scratch: Scratch) -> float | None:
    return meters.medians(partial(scratch.run, NODE), rounds=15)[0] if shutil.which("node") else None
