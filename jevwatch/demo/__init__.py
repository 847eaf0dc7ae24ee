"""Replay two invented sessions into a scratch project, through the real pipeline."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from jevwatch import daemon
from jevwatch.capture.intake import admit
from jevwatch.ingest.scan import find_logs, read_turns
from jevwatch.lifecycle import opt_in
from jevwatch.store.db import connect
from jevwatch_adapters import Turn


@contextmanager
def _scratch_project() -> Iterator[Path]:
    """With a config and state of its own, so that the user's are neither read nor changed."""
    before = dict(os.environ)
    with TemporaryDirectory(prefix="jevwatch-demo-") as scratch:
        os.environ["JEVWATCH_HOME"] = f"{scratch}/home"
        project = Path(scratch, "ferries")
        (project / ".git").mkdir(parents=True)  # So that no repository around the scratch folder is taken for it.
        try:
            yield project
        finally:
            del os.environ["JEVWATCH_HOME"]
            os.environ.update(before)


def turns() -> list[Turn]:
    return list(read_turns(find_logs([Path(__file__).parent / "logs"])))


def memory_file_after(turns: list[Turn]) -> str:
    with _scratch_project() as project, closing(connect()) as db:
        checkout = opt_in.enable(project, private=False)
        admit(db, [replace(turn, cwd=str(project)) for turn in turns], replay_since="")
        worker = daemon.new_worker(db)
        while worker.step():
            pass
        return checkout.memory_file.read_text(encoding="utf-8")
