"""why."""

import click

from jevwatch import clock
from jevwatch.cli.asking import say_rows
from jevwatch.cli.common import here, json_option, say, say_json
from jevwatch.correct import subject, telling, turns
from jevwatch.correct.why import report
from jevwatch.notebook import Notebook


@click.command(epilog="Example: jevwatch why k9d4sw")
@click.argument("reference", metavar="[ID|TURN]", required=False)
@click.option("-n", "--limit", type=click.IntRange(1, 10_000), default=10, show_default=True, help="Turns to list.")
@click.option("--full", is_flag=True, help="Show the turn's whole text.")
@json_option
def why(reference: str | None, limit: int, full: bool, as_json: bool) -> None:
    """Show where a line came from, or why a turn was saved or not: its text, scores, thresholds and history.

    TURN is the start of a turn's id, or `last`. With no argument, list the last turns with their ids.
    """
    notebook = here()
    if reference is None:
        _list(notebook, limit, as_json)
    elif as_json:
        say_json([report(subject.find(notebook, reference))])
    else:
        say_rows(telling.rows(report(subject.find(notebook, reference)), in_full=full))


def _list(notebook: Notebook, limit: int, as_json: bool) -> None:
    found = turns.latest(notebook, limit)[::-1]
    if as_json:
        say_json(turn._asdict() for turn in found)
        return
    for turn in found:
        say(f"{turn.short_id}  {turn.tool}, {clock.local(turn.ts)}")
        say_rows([*([("  You", turn.user)] if turn.user else []), *(("", sentence) for sentence in turn.outcome)])
    say(
        "\n`jevwatch why TURN` shows a turn's scores."
        if found
        else f"No turn of {notebook.project} has been taken yet."
    )
