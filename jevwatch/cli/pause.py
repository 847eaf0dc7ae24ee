"""pause and resume."""

import click

from jevwatch.cli.common import enabled_here, say
from jevwatch.config import pauses


@click.command(epilog="Example: jevwatch pause")
def pause() -> None:
    """Stop taking the project's turns. Recall and the guard go on.

    A turn sent during a pause is never stored or decided, not even by a later replay.
    """
    project = enabled_here().project
    pauses.set_paused(project, True)
    say(f"Paused {project}. Turns sent from now until `jevwatch resume` will never be taken.")


@click.command(epilog="Example: jevwatch resume")
def resume() -> None:
    """End the project's pause."""
    project = enabled_here().project
    was_paused = pauses.is_on(project)
    pauses.set_paused(project, False)
    say(f"Resumed {project}." if was_paused else f"{project} was not paused.")
