"""Each row measures one feature at one size. One that yields None is resumed when all others are done."""

from collections.abc import Callable, Generator

from bench.result import Result
from bench.rows import agents, commands, deciding, reading, watching
from bench.trial import Trial

Row = Callable[[Trial], Generator[Result | None, None, None]]

ROWS: dict[str, Row] = {
    "idle": watching.idle,  # First, so that its long wait passes while the others run.
    "turns-heavy": reading.tool_heavy,
    "turns-real": reading.real_shape,
    "huge-log": reading.huge_log,
    "replay": deciding.replay,
    "live-first": watching.live_first,
    "latency": watching.latency,
    "recall": agents.recall,
    "guard": agents.guard,
    "start": commands.start,
    "decide": deciding.decide,
    "search": commands.search,
    "add": commands.add,
    "import": deciding.importing,
    "mcp": agents.mcp,
}
