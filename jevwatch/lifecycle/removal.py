"""Make this machine forget one project, or jevwatch altogether. Memory files are never touched."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jevwatch import atomic, clock, home, service
from jevwatch.assist import wiring
from jevwatch.config import pauses, user
from jevwatch.engine.model import files
from jevwatch.errors import JevwatchError
from jevwatch.memory.project import Checkout
from jevwatch.process import presence
from jevwatch.store import purge as stored
from jevwatch.store.db import Db

# By name, since JEVWATCH_HOME may be a folder that holds other things too.
_OURS = """config.toml jev.key llm.key state.db state.db-* agent.lock daemon.lock daemon.sock daemon.log* told stalled
    stopped-*"""
_OUR_FOLDERS = {"locks": "?" * 16, "wiring": "?" * 16, "decided": "?" * 16, "bin": "jevwatch-*"}


def purge(db: Db, checkout: Checkout, *, allow_replay: bool) -> None:
    """The config is changed first: once the rows are gone, only it keeps their turns from being taken again."""
    if not allow_replay:
        pauses.cover_the_past(checkout.project)
    elif opt_in := user.load().projects.get(checkout.project):
        user.set_opt_in(checkout.project, opt_in._replace(since=clock.stamp()))
    with atomic.locked(checkout.project):  # The worker holds this while it stores what a turn gave.
        stored.delete(db, checkout.project)
    stored.wipe_remains(db)


def uninstall() -> Iterator[str]:
    """Tells each step as it is done. The config goes last, so that a run that fails can be repeated."""
    projects, ours = user.load().projects, service.manager()
    if ours.serves_this_home() and ours.uninstall():
        yield f"Removed {ours.path}."
    if presence.is_running():
        raise JevwatchError("A daemon that you started yourself is running. Stop it, then run this again.")
    problems = []
    for project in projects:
        report = wiring.unwire(Checkout(project, project))
        problems += report.problems
        yield from report.done
    if problems:
        raise JevwatchError("\n".join([*problems, "Put this right and run `jevwatch uninstall` again."]))
    for folder in dict.fromkeys((home.state_dir(), home.config_dir())):
        left = _clear(folder)
        yield f"Removed our files from {folder}. Left there: {', '.join(left)}." if left else f"Removed {folder}."
    if (cache := files.backbone_dir().parent).exists():
        if os.environ.get("JEVWATCH_HOME"):
            yield f"The model in {cache} serves every JEVWATCH_HOME, so it stays. You may delete that folder."
        else:
            shutil.rmtree(cache)
            yield f"Removed {cache}."


def _clear(folder: Path) -> list[str]:
    """Delete what is ours, and the folder if that empties it. Names what is left."""
    for pattern in (*_OURS.split(), *(f"{name}/{inner}" for name, inner in _OUR_FOLDERS.items())):
        for path in folder.glob(pattern):
            path.unlink()
    for emptied in (*(folder / name for name in _OUR_FOLDERS), folder):
        with suppress(OSError):
            emptied.rmdir()
    return sorted(os.listdir(folder)) if folder.exists() else []
