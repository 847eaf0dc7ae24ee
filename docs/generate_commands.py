"""Write docs/commands.md from the commands' own help. Usage: python docs/generate_commands.py"""

from collections.abc import Iterator
from pathlib import Path

import click

from jevwatch.cli import main

PAGE = Path(__file__).with_name("commands.md")
HEAD = "# Commands\n\nEach command's `--help`. To bring this page up to date, run `python docs/generate_commands.py`.\n"


def contexts(context: click.Context | None = None) -> Iterator[click.Context]:
    """One for each command and subcommand, at a width that does not depend on the terminal."""
    context = context or click.Context(main, info_name="jevwatch", terminal_width=100, **main.context_settings)
    yield context
    if isinstance(group := context.command, click.Group):
        for name in group.list_commands(context):
            command = group.get_command(context, name)
            if command and not command.hidden:
                yield from contexts(click.Context(command, parent=context, info_name=name))


def page() -> str:
    return HEAD + "".join(f"\n## {each.command_path}\n\n```\n{each.get_help()}\n```\n" for each in contexts())


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
