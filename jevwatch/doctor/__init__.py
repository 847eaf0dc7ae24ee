"""Check each link from log to hook."""

import sqlite3
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from jevwatch.doctor import deciding, project, reading, running, state
from jevwatch.doctor.finding import Finding, Findings
from jevwatch.errors import JevwatchError
from jevwatch.notebook import Notebook

_BASICS = {"config": state.config, "database": state.database}
_LINKS: dict[str, Callable[[Notebook], Findings]] = {
    "service": running.service,
    "daemon": running.daemon,
    "logs": reading.logs,
    "formats": reading.formats,
    "model": deciding.model,
    "engine": deciding.engine,
    "progress": deciding.progress,
    "project": project.saving,
    "hooks": project.hooks,
    "jevmem": project.jevmem,
}


def examine(folder: Path) -> Iterator[tuple[str, Finding]]:
    """Each finding with its check's name. Without a config and a database, nothing else can be checked."""
    basics = [(name, finding) for name, check in _BASICS.items() for finding in _findings(check)]
    yield from basics
    if all(finding.level != "fail" for _, finding in basics):
        notebook = Notebook.around(folder)
        for name, link in _LINKS.items():
            yield from ((name, finding) for finding in _findings(partial(link, notebook)))


def _findings(check: Callable[[], Findings]) -> Findings:
    """A check that cannot finish has failed, and the others still run."""
    try:
        yield from check()
    except (JevwatchError, OSError, sqlite3.Error) as error:
        yield Finding("fail", str(error), "Put that right, then run `jevwatch doctor` again.")
