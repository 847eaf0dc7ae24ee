"""The spans of time whose turns are never taken."""

from pathlib import Path

from jevwatch import clock
from jevwatch.config import user

Pauses = tuple[str, ...]


def switched(pauses: Pauses, *, is_paused: bool) -> Pauses:
    """Paused or resumed from now. The times stay in order even if the clock was set back."""
    return pauses if len(pauses) % 2 == is_paused else (*pauses, max((clock.stamp(), *pauses)))


def is_on(project: Path) -> bool:
    return len(user.pauses_of(project)) % 2 == 1


def set_paused(project: Path, is_paused: bool) -> None:
    _store(project, switched(user.pauses_of(project), is_paused=is_paused))


def cover_the_past(project: Path) -> None:
    """As if the project had been paused from the beginning. A pause that is on stays on."""
    _store(project, switched((clock.stamp(0),), is_paused=is_on(project)))


def _store(project: Path, pauses: Pauses) -> None:
    if opt_in := user.load().projects.get(project):
        user.set_opt_in(project, opt_in._replace(pauses=pauses))
    else:
        user.set_past_pauses(project, pauses)
