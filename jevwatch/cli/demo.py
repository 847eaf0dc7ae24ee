"""demo."""

import click

from jevwatch import demo as bundled
from jevwatch.cli.common import say
from jevwatch.config import user
from jevwatch.engine.model import files
from jevwatch.process import logging
from jevwatch.text import shortened


@click.command(epilog="Example: jevwatch demo")
def demo() -> None:
    """Replay two bundled logs into a scratch project, and print its JEVMEM.md. Your own projects are not touched."""
    logging.configure()
    files.ensure(user.load().settings["model_dir"])
    turns = bundled.turns()
    say("What was typed:", err=True)
    for turn in turns:
        say(f"  {turn.tool:<6} > {shortened(turn.user, 100)}", err=True)
    say("\nWhat jevwatch kept:\n", err=True)
    say(bundled.memory_file_after(turns).rstrip())
