"""Progress bars for a replay. They show on a terminal only."""

from collections.abc import Callable
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, MofNCompleteColumn, Progress, ProgressColumn, TimeRemainingColumn

from jevwatch import clock
from jevwatch.capture import intake, replay
from jevwatch.capture.worker import Worker
from jevwatch.cli.common import say
from jevwatch.store import queue
from jevwatch.store.db import Db


def _bar(title: str, counter: ProgressColumn) -> Progress:
    console = Console(stderr=True)
    return Progress(
        title,
        BarColumn(),
        counter,
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )


def read_history(db: Db, since: str | None, only: Path | None = None) -> int:
    """`since` and `only` are as for `replay.enqueue`."""
    opted_in = clock.stamp(intake.earliest_opt_in())
    logs = replay.logs_since(opted_in if since is None else min(since, opted_in))
    with _bar("Reading logs", DownloadColumn()) as bar:
        task = bar.add_task("", total=sum(log.size for log in logs))
        added = replay.enqueue(
            db, logs, since, lambda log: bar.advance(task, log.size), lambda problem: say(problem, err=True), only
        )
    say(f"Read {len(logs)} log(s): {added} new turn(s).", err=True)
    return added


def decide_all(db: Db, worker: Worker, is_stopping: Callable[[], bool]) -> int:
    """Work until nothing more can be done now, then sum it up. Counts the turns sent to review."""
    before, total = queue.actions(db), queue.counts(db)["pending"]
    with _bar("Deciding turns", MofNCompleteColumn()) as bar:
        task = bar.add_task("", total=total)
        while not is_stopping() and worker.step(is_stopping):
            if not bar.disable:
                bar.update(task, completed=total - queue.counts(db)["pending"])
    saved, to_review, skipped = (
        max(0, queue.actions(db).get(a, 0) - before.get(a, 0)) for a in ("save", "review", "skip")
    )
    say(
        f"Decided {saved + to_review + skipped} turn(s): {saved} saved, {to_review} for review, {skipped} skipped.",
        err=True,
    )
    if pending := queue.counts(db)["pending"]:
        reasons = " ".join(hold.reason for hold in queue.holds(db)) or queue.last_error(db)
        say(f"{pending} turn(s) wait for the next run. {reasons}".strip(), err=True)
    return to_review
