"""service."""

import subprocess

import click

from jevwatch.cli.common import json_option, say, say_json
from jevwatch.process import presence
from jevwatch.service import MANAGERS, manager
from jevwatch.service.manager import by_hand

_manager_option = click.option(
    "--manager", "name", type=click.Choice(list(MANAGERS)), help="The default is launchd on macOS, else systemd."
)


@click.group(epilog="Example: jevwatch service install")
def service() -> None:
    """Keep the daemon running as a user service. It needs no root."""


@service.command(epilog="Example: jevwatch service install --print --manager launchd")
@click.option("--print", "only_print", is_flag=True, help="Print the unit and change nothing.")
@_manager_option
def install(only_print: bool, name: str | None) -> None:
    """Install the service and start it.

    Run it again after an upgrade, or after changing PATH, CODEX_HOME, CLAUDE_CONFIG_DIR or JEVWATCH_HOME.
    """
    chosen = manager(name)
    if only_print:
        click.echo(chosen.unit(), nl=False)
        return
    is_in_foreground = presence.is_running() and not chosen.is_active()
    chosen.install()
    say(f"Installed {chosen.path}. The daemon starts now and at every login.")
    if is_in_foreground:
        say("A daemon that you started yourself is running. The service takes over when that one ends.")


@service.command(epilog="Example: jevwatch service uninstall")
@_manager_option
def uninstall(name: str | None) -> None:
    """Stop the service and remove it."""
    chosen = manager(name)
    say(f"Removed {chosen.path}." if chosen.uninstall() else "The service is not installed.")


@service.command(epilog="Example: jevwatch service start")
@_manager_option
def start(name: str | None) -> None:
    """Start the service."""
    manager(name).start()
    say("Started.")


@service.command(epilog="Example: jevwatch service stop")
@_manager_option
def stop(name: str | None) -> None:
    """Stop the service until the next login.

    Turns sent meanwhile are taken when it starts again. To leave turns out, use `jevwatch pause`.
    """
    manager(name).stop()
    say("Stopped.")


@service.command(epilog="Example: jevwatch service status --json")
@_manager_option
@json_option
@click.pass_context
def status(context: click.Context, name: str | None, as_json: bool) -> None:
    """Show whether the service runs. The exit status is 3 if not."""
    chosen = manager(name)
    is_available, is_installed = chosen.is_available(), chosen.is_installed()
    is_active = is_available and is_installed and chosen.is_active()
    if as_json:
        state = {"available": is_available, "installed": is_installed, "active": is_active}
        say_json([{"manager": chosen.name, "unit": str(chosen.path), **state}])
    elif not is_available:
        say(f"No {chosen.name} is running for this user. {by_hand()}")
    elif not is_installed:
        say("The service is not installed. Run `jevwatch service install`.")
    else:
        advice = "running" if is_active else "not running. See `jevwatch service logs`, or run `jevwatch service start`"
        say(f"The service {chosen.path} is {advice}.")
    context.exit(0 if is_active else 3)


@service.command(epilog="Example: jevwatch service logs --follow")
@click.option("-n", "--lines", type=click.IntRange(0), default=50, show_default=True, help="How many to show.")
@click.option("-f", "--follow", is_flag=True, help="Go on printing new lines.")
@_manager_option
@click.pass_context
def logs(context: click.Context, lines: int, follow: bool, name: str | None) -> None:
    """Show the daemon's log. It holds no chat text."""
    chosen = manager(name)
    chosen.need_unit()
    context.exit(subprocess.call(chosen.log_command(lines, follow)))
