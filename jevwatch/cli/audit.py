"""audit."""

import sqlite3

import click

from jevwatch.cli.common import here, json_option, say, say_json
from jevwatch.errors import JevwatchError
from jevwatch.text import printable, shortened


class _CannotCheck(click.ClickException):
    exit_code = 2


@click.command(epilog="Example: jevwatch audit --security --ci")
@click.option("--security", is_flag=True, help="Look for planted lines and hidden text instead.")
@click.option("--ci", is_flag=True, help="With --security: also count the lines that you have trusted.")
@json_option
def audit(security: bool, ci: bool, as_json: bool) -> None:
    """Mark lines that name files or code that are gone. It needs no daemon.

    With --security nothing is changed, and the exit status is 1 on a finding, or 2 if the file could not be checked.
    """
    _security(ci, as_json)


def _security(ci: bool, as_json: bool) -> None:
    from jevwatch.assist import security

    try:
        notebook = here()
        checked, suspects = security.audit(notebook, honour_trust=not ci)
    except (JevwatchError, OSError, sqlite3.Error) as error:
        raise _CannotCheck(printable(str(error))) from None
    if as_json:
        say_json(suspect._asdict() for suspect in suspects)
    else:
        for suspect in suspects:
            say(f"{suspect.id}  [{suspect.kind}] {shortened(suspect.text, 1000)}\n    Suspect: {suspect.reason}.")
        say(f"{len(suspects)} of {checked} live line(s) in {notebook.checkout.memory_file} are suspect.")
    if suspects:
        raise SystemExit(1)
