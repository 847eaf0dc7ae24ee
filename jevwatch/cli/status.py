"""status and retry."""

import sqlite3

import click

from jevwatch import clock, health
from jevwatch.cli.common import here, json_option, mending, say, say_json
from jevwatch.config import user
from jevwatch.errors import NotNowError
from jevwatch.notebook import Notebook, custody
from jevwatch.process import presence
from jevwatch.store import inbox, logs, queue, spend
from jevwatch.store.db import connect
from jevwatch.store.lines import Record

_PROBLEMS_SHOWN = 5


def _vanished(notebook: Notebook) -> list[Record]:
    try:
        return custody.settle(notebook)
    except (NotNowError, OSError, sqlite3.OperationalError):
        return []  # The cause is among the stoppages.


@click.command(epilog="Example: jevwatch status --json")
@json_option
@mending
def status(as_json: bool) -> None:
    """Show whether the daemon runs, the turns of all projects, and anything that is stuck."""
    notebook, config = here(), user.load()
    db, is_enabled = notebook.db, bool(notebook.checkout.opt_in)
    is_running, turns = presence.is_running(), queue.counts(db)
    stuck, problems, vanished = health.stoppages(notebook, everywhere=True), logs.problems(db), _vanished(notebook)
    progress, to_review = queue.last_progress(db, notebook.project), inbox.count(db, notebook.project)
    spent, caps = spend.today(db), {name: config.settings[f"cap.{name}"] for name in ("calls", "usd")}
    if as_json:
        project = {
            "root": str(notebook.project),
            "enabled": is_enabled,
            "last_decided": progress,
            "review": to_review,
            "vanished": [record.id for record in vanished],
        }
        report = {"running": is_running, "turns": turns, "engine": config.settings["engine"], "stuck": stuck}
        say_json(
            [
                report
                | {
                    "spend": spent._asdict() | {"caps": caps},
                    "rebuilt": health.rebuild(db) or None,
                    "project": project,
                    "projects": list(map(str, config.projects)),
                    "problems": [problem._asdict() for problem in problems],
                }
            ]
        )
        return
    say(f"Daemon   {'running' if is_running else 'not running: use `jevwatch service install` or `jevwatch run`'}")
    say(f"Engine   {config.settings['engine']}")
    if spent.calls or config.settings["engine"] != "local" or config.settings["writer"] != "none":
        say(f"Today    {spent} (caps: {caps['calls']:g} calls, ${caps['usd']:g})")
    say("Turns    " + ", ".join(f"{count} {state}" for state, count in turns.items()))
    last = f"(last decided: {clock.local(progress) if progress else 'never'})"
    say(f"Project  {notebook.project} {last if is_enabled else 'is not enabled: run `jevwatch enable`'}")
    if to_review:
        say(f"Review   {to_review} waiting: run `jevwatch review`")
    if rebuild := health.rebuild(db):
        say(f"State    {rebuild}")
    for reason in stuck:
        say(f"Stuck    {reason}")
    for record in vanished:
        say(f"Vanished before a commit (`jevwatch restore {record.id}` brings it back): {record.text}")
    for problem in problems[:_PROBLEMS_SHOWN]:
        say(f"Logs     {problem.problem} ({problem.times}x): {problem.detail}")
    if len(problems) > _PROBLEMS_SHOWN:
        say(f"Logs     and {len(problems) - _PROBLEMS_SHOWN} more: see `jevwatch status --json`")


@click.command(epilog="Example: jevwatch retry")
def retry() -> None:
    """Make waiting and failed turns due now."""
    count = queue.retry(connect())
    hint = " Run `jevwatch run --once` to decide them." if count and not presence.is_running() else ""
    say(f"{count} turn(s) are due.{hint}")
