"""run."""

import os

import click

from jevwatch import clock, daemon
from jevwatch.capture.dry_run import DryRun
from jevwatch.capture.upkeep import Upkeep
from jevwatch.cli import consent, progress
from jevwatch.cli.common import say
from jevwatch.config import user
from jevwatch.engine.model import files
from jevwatch.engine.remote import plan
from jevwatch.errors import JevwatchError
from jevwatch.memory.line import render
from jevwatch.process import logging, presence
from jevwatch.service import launch
from jevwatch.store.db import Db, connect, mend, scratch_copy

_NO_PROJECT = "No project is enabled, so there is nothing to read. Run `jevwatch enable` in a project."


@click.command(epilog="Example: jevwatch run --replay --since 30d --once")
@click.option("--replay", is_flag=True, help="Also take turns from before the project was enabled, oldest first.")
@click.option("--since", metavar="WHEN", help="Replay only this far back: 12h, 30d, 2w or a date.")
@click.option("--once", is_flag=True, help="Exit when nothing more can be done now.")
@click.option("--dry-run", is_flag=True, help="Print the lines that would be written, change nothing, and exit.")
@click.option("-y", "--yes", is_flag=True, help="Replay through a remote engine without asking about the cost.")
def run(replay: bool, since: str | None, once: bool, dry_run: bool, yes: bool) -> None:
    """Run the daemon in the foreground. It takes every turn sent since `enable`, also while it was down.

    A replay can be interrupted and resumes where it stopped. If a daemon is running, the replay is handed to it.
    """
    logging.configure()
    back_to = clock.when(since) if since else "" if replay else None
    if not user.load().projects:
        if once or dry_run:
            say(_NO_PROJECT, err=True)
            return
        if back_to is not None:
            raise JevwatchError(_NO_PROJECT)
        say(f"{_NO_PROJECT} Waiting for one.", err=True)
    if not dry_run:
        mend()
    if back_to is not None and plan.services(user.load().settings):
        # Counted in a copy of the queue: a running daemon would start on the real one at once.
        progress.read_history(copy := scratch_copy(), back_to)
        consent.confirm_cost(copy, yes=yes)
    if dry_run:
        preview(back_to)
    elif back_to is not None and presence.is_running():
        if progress.read_history(connect(), back_to):
            say("The running daemon is deciding them. `jevwatch status` shows how many are left.", err=True)
    else:
        with presence.claimed():
            db = connect()
            if back_to is not None:
                progress.read_history(db, back_to)
            _once(db) if once else _serve()


def _serve() -> None:
    try:
        daemon.serve()
    except daemon.DatabaseReplacedError:
        os.execv((command := launch.command())[0], command)  # Every thread holds a connection to the old one.
    # Python's own shutdown aborts the process if a background thread is inside the model just then.
    os._exit(0)


def _once(db: Db) -> None:
    with daemon.stop_signals() as stopping:
        unstored = daemon.catch_up(db, stopping.is_set)
        files.ensure(user.load().settings["model_dir"], stopping.is_set)
        if progress.decide_all(db, daemon.new_worker(db), stopping.is_set):
            say("`jevwatch review` goes through a project's unsure lines.", err=True)
        Upkeep(db).do_what_is_due()
    if unstored:
        raise JevwatchError(f"The turns of {unstored} log(s) were not stored, and wait there. See `jevwatch status`.")


def preview(back_to: str | None) -> bool:
    """Whether anything would be written."""
    files.ensure(user.load().settings["model_dir"])
    dry = DryRun()
    progress.read_history(dry.db, back_to)
    progress.decide_all(dry.db, dry.worker, lambda: False)
    for path, memories in dry.changes().items():
        say("\n".join([f"Would write to {path}:", *map(render, memories)]))
    say("This was a dry run: nothing was changed.", err=True)
    return bool(dry.changes())
