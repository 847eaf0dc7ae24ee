"""enable and disable."""

from pathlib import Path

import click

from jevwatch.assist import wiring
from jevwatch.cli import consent
from jevwatch.cli.common import say
from jevwatch.config import user
from jevwatch.errors import JevwatchError
from jevwatch.lifecycle import opt_in
from jevwatch.memory.project import locate
from jevwatch.process import presence


@click.command(epilog="Example: jevwatch enable ~/code/shop")
@click.argument("folder", metavar="[DIR]", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--no-hooks", is_flag=True, help="Only save: add no hooks and no MCP server.")
@click.option("--private", is_flag=True, help="Keep one file for all worktrees, out of git.")
@click.option(
    "--tool",
    "tools",
    multiple=True,
    default=wiring.DEFAULT_TOOLS,
    type=click.Choice(list(wiring.TOOLS), case_sensitive=False),
    help="Wire this client instead of Claude Code and Codex. May be repeated.",
)
def enable(folder: Path, no_hooks: bool, private: bool, tools: tuple[str, ...]) -> None:
    """Opt a project in. From now on its turns are read and decided, and its lines go back to the agent.

    Hooks and the MCP server are added to the clients' settings, and all else in those files stays. Safe to repeat.
    """
    if no_hooks and tools != wiring.DEFAULT_TOOLS:
        raise click.UsageError("--no-hooks wires no client, so it cannot go with --tool.")
    report = enable_and_wire(folder, () if no_hooks else tools, private=private)
    consent.offer_agent()
    if not presence.is_running():
        say("Start the daemon with `jevwatch service install`, or in the foreground with `jevwatch run`.")
    _fail_on(report, "The project is enabled all the same. Put this right and run `jevwatch enable` again.")


@click.command(epilog="Example: jevwatch disable")
def disable() -> None:
    """Opt the project out. Our hooks and MCP server go; its memory file and merge attribute stay."""
    checkout = locate(Path.cwd(), user.load().projects)
    opt_in.disable(checkout)
    report = wiring.unwire(checkout)
    for sentence in report.done:
        say(sentence)
    say(f"Disabled {checkout.project}." if checkout.opt_in else f"{checkout.project} was not enabled.")
    _fail_on(report, "Put this right and run `jevwatch disable` again.")


def enable_and_wire(folder: Path, tools: tuple[str, ...], *, private: bool) -> wiring.Report:
    checkout = opt_in.enable(folder, private=private)
    say(f"Enabled {checkout.project}. Lines go to {checkout.memory_file}.")
    report = wiring.wire(checkout, tools) if tools else wiring.Report()
    for sentence in report.done:
        say(sentence)
    return report


def _fail_on(report: wiring.Report, advice: str) -> None:
    if report.problems:
        raise JevwatchError("\n".join([*report.problems, advice]))
