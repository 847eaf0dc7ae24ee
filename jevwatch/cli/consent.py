"""What is said, and asked, before text is sent or money is spent."""

import math
from collections.abc import Mapping
from typing import Any

import click

from jevwatch.cli.common import at_terminal, say
from jevwatch.config import user
from jevwatch.engine.remote import agents, plan
from jevwatch.errors import JevwatchError
from jevwatch.store import queue
from jevwatch.store.db import Db

_WHAT_IS_SENT = "the scrubbed text of turns that may hold a fact, and the saved lines nearest to them"


def _caps(settings: Mapping[str, Any]) -> str:
    return f"{settings['cap.calls']:g} calls and ${settings['cap.usd']:g} a day"


def _recipients(settings: Mapping[str, Any]) -> str:
    return " and ".join(use.service.name for use in plan.services(settings))


def tell_what_is_sent() -> None:
    settings = user.load().settings
    if recipients := _recipients(settings):
        say(f"From every enabled project, {_WHAT_IS_SENT}, go to {recipients}: at most {_caps(settings)}.", err=True)
        for obstacle in plan.obstacles(settings):
            say(obstacle, err=True)


def offer_agent() -> None:
    """Once: either answer is written to the config."""
    if not at_terminal() or user.is_set("engine") or not (command := agents.installed()):
        return
    say(
        f"\nTurns are judged on this machine, free and in private. A small model can judge them and write the lines "
        f"instead, through your `{command}` sign-in. Then, from every enabled project, {_WHAT_IS_SENT}, go to its "
        f"provider, whichever client they came from. That uses up your plan or credit, at most "
        f"{_caps(user.load().settings)}. `jevwatch config set engine` changes this later."
    )
    if is_wanted := click.confirm(f"Use `{command}`?", default=False):
        user.set_value("agent.command", command)
    user.set_value("engine", "agent" if is_wanted else "local")


def tell_cost(db: Db) -> bool:
    """Of deciding the turns that wait in `db`. False, and silent, if no service would be called."""
    config = user.load()
    if not (recipients := _recipients(config.settings)) or not (sizes := queue.unasked_sizes(db, config.projects)):
        return False
    calls, usd = plan.estimate(config.settings, sizes)
    caps = config.settings["cap.calls"], config.settings["cap.usd"]
    days = math.ceil(max((need / cap for need, cap in zip((calls, usd), caps, strict=True) if cap), default=1))
    say(
        f"{len(sizes)} turn(s) would go to {recipients}: about {calls} call(s) and ${math.ceil(100 * usd) / 100:.2f}, "
        f"less those that the local engine skips. The cap is {_caps(config.settings)}"
        + (f", so it may take {days} days." if days > 1 else "."),
        err=True,
    )
    return True


def confirm_cost(db: Db, *, yes: bool) -> None:
    if tell_cost(db) and not yes:
        if not at_terminal():
            raise JevwatchError("Nothing was sent, since there is no terminal to ask at. `--yes` goes ahead.")
        click.confirm("Go ahead?", abort=True, err=True)
