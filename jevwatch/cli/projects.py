"""enable and disable."""

from pathlib import Path

import click

from jevwatch import opt_in, presence
from jevwatch.cli.common import here, say


@click.command(epilog="Example: jevwatch enable ~/code/shop")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--no-hooks", is_flag=True, help="Only save: add no hooks and no MCP server.")
@click.option("--private", is_flag=True, help="Keep one file for all worktrees, out of git.")
def enable(folder: Path, no_hooks: bool, private: bool) -> None:
    """Opt a project in. From now on its turns are read and decided."""
    checkout = opt_in.enable(folder, private=private)
    say(f"Enabled {checkout.project}. Lines go to {checkout.memory_file}.")
    if not presence.is_running():
        say("Start the daemon with `jevwatch service install`, or in the foreground with `jevwatch run`.")


@click.command(epilog="Example: jevwatch disable")
def disable() -> None:
    """Opt the project out. Its memory file and merge attribute stay."""
    checkout = here().checkout
    opt_in.disable(checkout)
    say(f"Disabled {checkout.project}." if checkout.opt_in else f"{checkout.project} was not enabled.")
