"""The command line. A command's module is imported only when that command runs."""

import importlib
from typing import Any

import click

from jevwatch import home
from jevwatch.cli.catalogue import COMMANDS, SECTIONS
from jevwatch.errors import JevwatchError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"jevwatch.cli.{COMMANDS[cmd_name][0]}")
        return next(
            found for found in vars(module).values() if isinstance(found, click.Command) and found.name == cmd_name
        )

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from difflib import get_close_matches

            if near := get_close_matches(args[0], COMMANDS, n=1):
                ctx.fail(f"No such command {args[0]!r}. Did you mean {near[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, summary) for name, (_, summary) in commands.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[Any]:
        """From the catalogue: click's own way would import every command at each press of Tab."""
        from click.shell_completion import CompletionItem

        names = [CompletionItem(name, help=text) for name, (_, text) in COMMANDS.items() if name.startswith(incomplete)]
        return names + click.Command.shell_complete(self, ctx, incomplete)

    def invoke(self, ctx: click.Context) -> Any:
        import sqlite3

        from jevwatch.text import printable

        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one.
        except (JevwatchError, OSError) as error:
            raise click.ClickException(printable(str(error))) from None
        except sqlite3.Error as error:
            advice = home.lack_of_room() or "Run `jevwatch doctor`."
            raise click.ClickException(f"The state database failed: {error}. {advice}") from None


@click.group("jevwatch", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="jevwatch")
def main() -> None:
    """Say it once, and your coding agents remember it.

    Start with `jevwatch demo`, then run `jevwatch setup` in a project.
    """
