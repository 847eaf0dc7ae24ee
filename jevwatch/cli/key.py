"""key."""

import sys

import click

from jevwatch.cli.common import at_terminal, say
from jevwatch.config import keys, user
from jevwatch.store import queue
from jevwatch.store.db import connect


class _Service(click.Choice[str]):
    def get_invalid_choice_message(self, value: object, ctx: click.Context | None) -> str:
        """The value is not repeated, as it is most likely the key."""
        return "it is jev or llm. The key itself is never an argument: paste it when asked, or pipe it in."


@click.command(epilog="Example: jevwatch key jev")
@click.argument("service", type=_Service(keys.SERVICES, case_sensitive=False), required=False)
@click.option("--remove", is_flag=True, help="Delete the stored key.")
def key(service: str | None, remove: bool) -> None:
    """Store the API key of Jev or of the LLM, readable by you alone. Storing a key turns nothing on.

    It is asked for without being shown, or read from stdin. With no service named, it is the one that you have chosen.
    """
    settings = user.load().settings
    in_use = [name for name in (settings["engine"], settings["writer"]) if name in keys.SERVICES]
    service = service or (in_use[0] if in_use else "jev")
    if remove:
        was_there = keys.path(service).exists()
        keys.path(service).unlink(missing_ok=True)
        say(f"Removed {keys.path(service)}." if was_there else f"No {service} key was stored.")
    else:
        typed = click.prompt(f"The {service} key", hide_input=True) if at_terminal() else None
        keys.store(service, typed or sys.stdin.buffer.read().decode("utf-8-sig", errors="replace"))
        hint = "" if service in in_use else f" It is not used until `jevwatch config set engine {service}`."
        say(f"Stored in {keys.path(service)}.{hint}")
    queue.release_everything(connect())
