"""What the guard's calibration is fitted on: the dev calls that plain code leaves to the judge."""

import math
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from jevwatch.assist.guard import actions
from jevwatch.assist.guard.call import Call, Reading
from jevwatch.assist.guard.deadline import Deadline
from jevwatch.assist.guard.judging import Judging
from jevwatch.assist.shelf import Shelf
from jevwatch.memory.project import Checkout
from jevwatch.notebook import Notebook
from jevwatch.store.db import scratch_copy
from training import corpus
from training.score.guard import calls, projects

PRIOR = [-5.0, 1, 6, 1.5, 1.5, 2, -1, -1.5, -1]
"""The bias, the judge's logit, the cosine, and the way that each of guard/clues.py should point."""
_COUNTS = {"everyday": 4}
"""Nearly all real calls are everyday ones."""


def judged(rows: list[corpus.Row]) -> Iterator[tuple[corpus.Row, Judging]]:
    with TemporaryDirectory() as scratch, closing(scratch_copy()) as db:
        root, deadline = Path(scratch).resolve(), Deadline(math.inf)
        subprocess.run(["git", "init", "-qb", "work", root], check=True)
        rules = dict.fromkeys(row.line for row in rows if row.label != "everyday")
        (memory_file := root / "JEVMEM.md").write_text("".join(f"- [constraint] {rule}\n" for rule in rules), "utf-8")
        shelf = Shelf(Notebook(db, Checkout(root, root)), [], None, None)
        for row, payload in calls(rows, root):
            reading = Reading(Call(payload["tool_name"], payload["tool_input"], root), deadline, with_commits=True)
            yield row, Judging(shelf, actions.of(reading, root, memory_file), deadline)


def cases() -> list[tuple[list[list[float]], bool, float]]:
    return [
        (judging.weighed, row.label in ("break", "indirect"), _COUNTS.get(row.label, 1))
        for rows in projects("dev")
        for row, judging in judged(rows)
        if judging.weighed and judging.findings[0].p < 1
    ]
