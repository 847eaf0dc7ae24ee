"""setup."""

import shlex
from pathlib import Path

import click

from jevwatch import clock
from jevwatch.assist.wiring import DEFAULT_TOOLS
from jevwatch.capture.dry_run import DryRun
from jevwatch.cli import consent, progress, projects, run, service
from jevwatch.cli.common import at_terminal, enabled_here, say
from jevwatch.config import user
from jevwatch.engine.model import files
from jevwatch.errors import JevwatchError
from jevwatch.process import presence
from jevwatch.service import manager
from jevwatch.store import queue
from jevwatch.store.db import connect

TURNS_PREVIEWED, LINES_SHOWN = 100, 15


@click.command(epilog="Example: jevwatch setup --since 30d")
@click.option("--since", metavar="WHEN", help="Replay only this far back: 12h, 30d, 2w or a date.")
@click.option("-y", "--yes", is_flag=True, help="Replay without asking.")
@click.option("--no-service", is_flag=True, help="Leave starting the daemon to you.")
@click.option("--no-hooks", is_flag=True, help="Only save: add no hooks and no MCP server.")
@click.option("--private", is_flag=True, help="Keep one file for all worktrees, out of git.")
@click.pass_context
def setup(
    context: click.Context, since: str | None, yes: bool, no_service: bool, no_hooks: bool, private: bool
) -> None:
    """Enable this project, start the service, preview a replay of the project's past turns, and run it on a yes.

    It is safe to repeat. Without a terminal or --yes, it stops after the preview.
    """
    back_to = clock.when(since) if since else ""
    report = projects.enable_and_wire(Path.cwd(), () if no_hooks else DEFAULT_TOOLS, private=private)
    if not yes:
        consent.offer_agent()
    _get_model()
    has_daemon = (not no_service and _start_service(context)) or presence.is_running()
    project = enabled_here().project
    if waiting := _preview(project, back_to):
        if yes or (at_terminal() and click.confirm(f"Replay all {waiting} turn(s)?")):
            _replay(context, project, back_to, has_daemon)
        else:
            again = shlex.join(["jevwatch", "setup", "--yes", *_repeated(since, no_service, no_hooks)])
            say(f"Nothing was replayed. `{again}` does it later.")
    if report.problems:
        raise JevwatchError("\n".join([*report.problems, "Put this right and run `jevwatch enable`."]))
    if not has_daemon:
        say("No daemon is running yet. Until you start one with `jevwatch run`, nothing is saved, recalled or guarded.")
    say("`jevwatch doctor` checks the whole set-up.")


def _repeated(since: str | None, no_service: bool, no_hooks: bool) -> list[str]:
    """The options without which a second run would do more than was asked."""
    return (["--since", since] if since else []) + ["--no-service"] * no_service + ["--no-hooks"] * no_hooks


def _get_model() -> None:
    """Here rather than in the service, which has neither this shell's proxy settings nor a progress bar."""
    try:
        files.ensure(user.load().settings["model_dir"])
    except JevwatchError as error:
        say(f"{error}\nTurns wait until the model is there.", err=True)


def _start_service(context: click.Context) -> bool:
    """A failure is told, and the rest of the set-up goes on."""
    try:
        ours = manager()
        if ours.is_installed() and not ours.serves_this_home():
            raise JevwatchError(f"{ours.path} serves another JEVWATCH_HOME. `jevwatch service install` replaces it.")
        context.invoke(service.install)
    except (JevwatchError, OSError) as error:
        say(str(error), err=True)
        return False
    return True


def _preview(project: Path, back_to: str) -> int:
    """Counts the turns that a replay would add. Only the local engine is tried: any other would cost money."""
    dry = DryRun()
    if not (waiting := progress.read_history(dry.db, back_to, project)):
        say("There are no past turns to replay.")
    elif not consent.tell_cost(dry.db) and files.is_ready():
        say(f"Trying {'them' if waiting <= TURNS_PREVIEWED else f'about {TURNS_PREVIEWED} of them'}...", err=True)
        enough = queue.counts(dry.db)["decided"] + TURNS_PREVIEWED
        while queue.counts(dry.db)["decided"] < enough and dry.worker.step():
            pass
        lines = [line for memories in dry.changes().values() for line in memories if line.live]
        say(f"They would give {len(lines)} line(s){':' if lines else '.'}")
        for line in lines[:LINES_SHOWN]:
            say(f"  [{line.kind}] {line.text}")
        if lines[LINES_SHOWN:]:
            say(f"  and {len(lines) - LINES_SHOWN} more")
    return waiting


def _replay(context: click.Context, project: Path, back_to: str, has_daemon: bool) -> None:
    progress.read_history(connect(), back_to, project)
    if has_daemon:
        say("The daemon is deciding them. `jevwatch status` shows how many are left, and `jevwatch list` the lines.")
    else:
        context.invoke(run.run, once=True)
