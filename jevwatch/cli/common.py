"""What the commands share."""

import json
import sqlite3
import sys
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from jevwatch.errors import JevwatchError
from jevwatch.kinds import KINDS
from jevwatch.text import printable

if TYPE_CHECKING:  # `turns` needs neither the memory nor the store.
    from jevwatch.memory.line import Memory
    from jevwatch.notebook import Notebook

KIND = click.Choice(KINDS, case_sensitive=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print only JSON.")


def mending(command: Callable[..., None]) -> Callable[..., None]:
    """For a command that is safe to repeat: if it meets a damaged database, it runs again on the rebuilt one."""

    @wraps(command)
    def attempt(**options: Any) -> None:
        try:
            command(**options)
        except sqlite3.DatabaseError as error:
            from jevwatch.store import db

            if not db.is_damage(error):
                raise
            db.mend()
            command(**options)

    return attempt


def here() -> "Notebook":
    from jevwatch.notebook import Notebook

    return Notebook.around(Path.cwd())


def enabled_here() -> "Notebook":
    notebook = here()
    if not notebook.checkout.opt_in:
        raise JevwatchError(f"{notebook.project} is not enabled. Run `jevwatch enable` there.")
    return notebook


def say(text: str = "", *, err: bool = False) -> None:
    click.echo(printable(text), err=err)


def say_json(rows: Iterable[object]) -> None:
    """One line a row, in ASCII, so that no text can reach the terminal as a control code."""
    sys.stdout.writelines(json.dumps(row) + "\n" for row in rows)
    sys.stdout.flush()


def shown(memory: "Memory", *, is_personal: bool = False) -> str:
    in_force = [memory.always and "always on", memory.stale and "stale?"] if memory.live else []
    marks = [*in_force, memory.by and f"replaced by {memory.by}"]
    notes = ", ".join(mark for mark in (is_personal and "personal", *marks) if mark)
    return f"{memory.id}  [{memory.kind}] {memory.text}" + (f"  ({notes})" if notes else "")


def at_terminal() -> bool:
    return sys.stdin.isatty()


def confirm_in_person(question: str, deed: str) -> None:
    """For what an agent must not do on the user's behalf. No flag skips it."""
    if not at_terminal():
        raise JevwatchError(f"{deed} needs a terminal, so that an agent cannot do it. Run the command yourself.")
    click.confirm(printable(question), abort=True)
