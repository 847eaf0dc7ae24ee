"""search."""

import click

from jevwatch.assist import recall
from jevwatch.assist.library import Library
from jevwatch.cli.common import here, json_option, say, say_json, shown
from jevwatch.config import user
from jevwatch.engine.model import files
from jevwatch.text import well_formed


@click.command(epilog='Example: jevwatch search "how do we store money"')
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True)
@json_option
def search(query: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find live lines by meaning and by words, best first. It needs no daemon."""
    files.ensure(user.load().settings["model_dir"])
    recalled = recall.gated(recall.search(Library().shelf(here()), well_formed(" ".join(query)), limit), limit)
    if as_json:
        say_json(
            {
                "id": line.memory.id,
                "kind": line.memory.kind,
                "text": line.memory.text,
                "p": round(p, 3),
                "personal": line.is_personal,
            }
            for line, p in recalled.served
        )
    else:
        say(
            "\n".join(shown(line.memory, is_personal=line.is_personal) for line, _ in recalled.served)
            or "No line matches."
        )
    for line, reason in recalled.withheld:
        say(f"{line.id} is withheld: {reason}. `jevwatch list` shows it.", err=True)
