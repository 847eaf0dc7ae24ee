"""right, wrong, missed and restore."""

import click

from jevwatch.cli.asking import carry_out
from jevwatch.cli.common import KIND, here, json_option, say, say_json
from jevwatch.correct import feedback, subject
from jevwatch.correct import restore as restoring
from jevwatch.correct.plan import named
from jevwatch.kinds import KINDS
from jevwatch.store.labels import NONE
from jevwatch.text import well_formed

_reference = click.argument("reference", metavar="ID|TURN")


@click.command(epilog="Example: jevwatch right k9d4sw")
@_reference
def right(reference: str) -> None:
    """Record that a line was rightly saved, or a turn rightly skipped. `fit` learns from it."""
    say(feedback.right(subject.find(here(), reference)))


@click.command(epilog="Example: jevwatch wrong k9d4sw --should-be preference")
@_reference
@click.option("--should-be", type=click.Choice((*KINDS, NONE), case_sensitive=False), help="The right kind, if any.")
def wrong(reference: str, should_be: str | None) -> None:
    """Put a decision right, and record it for `fit`.

    A saved line is forgotten, or given the kind named. What a skipped turn said goes to the inbox. Ending a constraint,
    or changing its kind, needs a terminal.
    """
    carry_out(feedback.wrong(subject.find(here(), reference), should_be))


@click.command(epilog='Example: jevwatch missed "Invoices are numbered per country." --kind decision')
@click.argument("text", nargs=-1, required=True)
@click.option("--kind", type=KIND, help="By default the model picks it.")
@click.option("--turn", metavar="TURN", help="The turn that said it. By default it is found by its words.")
def missed(text: tuple[str, ...], kind: str | None, turn: str | None) -> None:
    """Add a line that should have been saved, and record it for `fit`."""
    say(feedback.missed(here(), well_formed(" ".join(text)), kind, turn))


@click.command(epilog="Example: jevwatch restore k9d4sw")
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--dismiss", is_flag=True, help="Let vanished lines go instead, so that they are reported no more.")
@json_option
def restore(ids: tuple[str, ...], dismiss: bool, as_json: bool) -> None:
    """Bring back lines that were forgotten, or that git wiped before they were committed.

    With no ID, list them. A forgotten or superseded line comes back under a new id.
    """
    if (as_json and ids) or (dismiss and not ids):
        raise click.UsageError("--json is for the list, with no ID." if ids else "--dismiss needs an ID.")
    notebook = here()
    for line_id in dict.fromkeys(ids):
        carry_out((restoring.dismiss if dismiss else restoring.restore)(notebook, line_id))
    if as_json:
        say_json({"id": m.id, "kind": m.kind, "text": m.text, "state": how} for m, how in restoring.lost(notebook))
    elif not ids:
        rows = [f"{how:<10} {named(memory)}" for memory, how in restoring.lost(notebook)]
        say("\n".join(rows) or "No line has been forgotten or has vanished.")
