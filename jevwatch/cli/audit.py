"""audit."""

import sqlite3

import click

from jevwatch.cli.common import here, json_option, say, say_json
from jevwatch.errors import JevwatchError
from jevwatch.text import printable, shortened


class _CannotCheck(click.ClickException):
    exit_code = 2


@click.command(epilog="Example: jevwatch audit --security --ci")
@click.option("--dry-run", is_flag=True, help="Only say which lines are stale.")
@click.option("--security", is_flag=True, help="Look for planted lines and hidden text instead.")
@click.option("--ci", is_flag=True, help="With --security: also count the lines that you have trusted.")
@json_option
def audit(dry_run: bool, security: bool, ci: bool, as_json: bool) -> None:
    """Mark lines that name files or code that are gone. It needs no daemon.

    With --security nothing is changed, and the exit status is 1 on a finding, or 2 if the file could not be checked.
    """
    if security:
        _security(ci, as_json)
    elif ci:
        raise click.UsageError("--ci goes with --security.")
    else:
        _staleness(dry_run, as_json)


def _staleness(dry_run: bool, as_json: bool) -> None:
    from jevwatch.assist import staleness

    found = staleness.audit(here(), apply=not dry_run)
    if as_json:
        say_json({"id": m.id, "kind": m.kind, "text": m.text, "missing": missing} for m, missing in found)
        return
    for memory, missing in found:
        say(f"{memory.id}  [{memory.kind}] {memory.text}\n    Gone: {', '.join(missing)}")
    outcome = "would be marked" if dry_run else "are marked"
    say(f"{len(found)} line(s) {outcome} [stale?]. Reword or forget them." if found else "No line is stale.")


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
