"""What the commands that explain and correct share."""

import shutil
import sys
import textwrap
from collections.abc import Iterable

from jevwatch.cli.common import confirm_in_person, say
from jevwatch.correct.plan import Plan

_HEADING = 10


def carry_out(plan: Plan) -> None:
    if plan.ends_rule:
        confirm_in_person(plan.question, "Ending or changing a rule")
    say(plan.apply())


def say_rows(rows: Iterable[tuple[str, str]]) -> None:
    """Texts stay to the right of the headings, so that none can pass for one. Only a terminal gets them wrapped."""
    width = max(20, shutil.get_terminal_size().columns - _HEADING) if sys.stdout.isatty() else sys.maxsize
    for heading, text in rows:
        pieces = [piece for line in text.split("\n") for piece in textwrap.wrap(line, width, break_on_hyphens=False)]
        say(heading.ljust(_HEADING) + ("\n" + " " * _HEADING).join(pieces))
