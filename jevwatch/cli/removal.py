"""purge and uninstall."""

import os
import sys
from pathlib import Path

import click

from jevwatch.cli.common import at_terminal, say
from jevwatch.config import user
from jevwatch.errors import JevwatchError
from jevwatch.lifecycle import removal
from jevwatch.notebook import Notebook
from jevwatch.store import purge as stored
from jevwatch.text import printable

_yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask.")


def _confirm(yes: bool, question: str) -> None:
    if yes:
        return
    if not at_terminal():
        raise JevwatchError("This cannot be undone, and there is no terminal to ask on. Pass --yes to go ahead.")
    click.confirm(printable(question), abort=True)


@click.command(epilog="Example: jevwatch purge ~/code/shop")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--allow-replay", is_flag=True, help="Let a replay that you ask for take the past turns again.")
@_yes_option
def purge(folder: Path, allow_replay: bool, yes: bool) -> None:
    """Delete all that is stored about a project: turns, the review inbox, labels, history and copies of lines.

    The memory file and the opt-in stay. No turn sent before now is taken again. DIR need not exist any more.
    """
    notebook = Notebook.around(folder)
    project, counts = notebook.project, stored.counts(notebook.db, notebook.project)
    if not folder.exists() and str(project) != os.path.realpath(folder):  # A typo must not purge the project above.
        raise JevwatchError(f"{folder} does not exist. To purge {project}, name that folder.")
    if not any(counts.values()) and project not in (*user.load().projects, *user.load().past_pauses):
        stored.wipe_remains(notebook.db)  # An earlier purge may have been cut short.
        say(f"Nothing is stored about {project}.")
        return
    _confirm(yes, f"Delete {counts['turns']} turn(s) and all else that is stored about {project}?")
    removal.purge(notebook.db, notebook.checkout, allow_replay=allow_replay)
    later = "`jevwatch run --replay` takes them again" if allow_replay else "No past turn will be taken again"
    say(f"Purged {counts['turns']} turn(s) of {project}. {later}. The memory file was not touched.")


@click.command(epilog="Example: jevwatch uninstall && uv tool uninstall jevwatch")
@_yes_option
def uninstall(yes: bool) -> None:
    """Remove the service, every project's hooks, and your config, keys, state and model.

    Memory files and their merge attributes stay. Afterwards, remove the package with the tool that installed it.
    """
    _confirm(yes, f"Remove the service, the hooks of {len(user.load().projects)} project(s), and all config and state?")
    for step in removal.uninstall():
        say(step)
    say(f"Now remove the package from {sys.prefix}, with the tool that installed it: pip, pipx or uv.")
