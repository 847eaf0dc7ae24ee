"""ui."""

import sys
from pathlib import Path

import click

from jevwatch.cli.common import at_terminal, here
from jevwatch.errors import JevwatchError


@click.command(epilog="Example: jevwatch ui")
def ui() -> None:
    """Open a live dashboard: what was recalled, guarded and saved, the inbox, the lines and some figures.

    Keep it beside your agent. The keys are shown at the bottom; 1 to 4 change the page, and / searches.
    """
    if not at_terminal() or not sys.stdout.isatty():
        raise JevwatchError(
            "The dashboard needs a terminal. `jevwatch status`, `why` and `stats` print the same facts."
        )
    from jevwatch.ui.app import Dashboard

    dashboard = Dashboard(here().db, Path.cwd())
    dashboard.run()
    sys.exit(dashboard.return_code)
