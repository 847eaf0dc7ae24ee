"""config."""

import json

import click

from jevwatch.cli import consent
from jevwatch.cli.common import json_option, say, say_json
from jevwatch.config import user
from jevwatch.config.settings import SETTINGS, is_about_engines, setting
from jevwatch.store import queue
from jevwatch.store.db import connect


def _written(value: object) -> str:
    return json.dumps(value).removesuffix(".0")


@click.group(epilog="Example: jevwatch config set guard.mode block")
def config() -> None:
    """Show and change your settings. A running daemon follows them at once."""


@config.command(
    "set", epilog="Example: jevwatch config set thresholds.save 0.8", context_settings={"ignore_unknown_options": True}
)
@click.argument("key")
@click.argument("value")
def set_value(key: str, value: str) -> None:
    """Change one setting."""
    user.set_value(key.lower(), value)
    say(f"{key.lower()} = {_written(user.load().settings[key.lower()])}")
    if is_about_engines(key.lower()):
        queue.release_everything(connect())
    if key.lower() in ("engine", "writer"):
        consent.tell_what_is_sent()


@config.command(epilog="Example: jevwatch config get engine")
@click.argument("key")
def get(key: str) -> None:
    """Print one setting."""
    setting(key.lower())
    value = user.load().settings[key.lower()]
    say(value if isinstance(value, str) else _written(value))


@config.command("list", epilog="Example: jevwatch config list")
@json_option
def list_settings(as_json: bool) -> None:
    """Print every setting and what it does."""
    settings = user.load().settings
    if as_json:
        say_json([settings])
        return
    say(f"# {user.path()}")
    for key, value in settings.items():
        say(f"{f'{key} = {_written(value)}':<36} # {SETTINGS[key].help}")
