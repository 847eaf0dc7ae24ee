"""Whether saving goes on, and if not, why. `status`, `doctor` and the agent's next start all say the same."""

from contextlib import suppress

from jevwatch import atomic, clock, home
from jevwatch.errors import JevwatchError
from jevwatch.notebook import Notebook
from jevwatch.process import presence
from jevwatch.store import db as database
from jevwatch.store import queue

PAUSED = "This project is paused. `jevwatch resume` ends the pause."
REBUILD_TOLD_FOR = "7d"


def note_stop(job: str, reason: str) -> None:
    """Why one of the daemon's jobs has stopped, or empty. In a file, since the cause may be the database."""
    path = home.state_dir() / f"stopped-{job}"
    with suppress(OSError):
        atomic.write(path, reason.encode(errors="replace"), 0o600) if reason else path.unlink()


def _of_the_daemon() -> list[str]:
    found = [full] if (full := home.lack_of_room()) else []
    for path in home.state_dir().glob("stopped-*") if presence.is_running() else ():
        with suppress(FileNotFoundError):
            found.append(path.read_text(encoding="utf-8"))
    return found


def rebuild(db: database.Db) -> str:
    """That the database was lately made anew, or empty."""
    ts, reason = database.last_rebuild(db) or ("", "")
    if ts < clock.when(REBUILD_TOLD_FOR):
        return ""
    kept = f" The old one is {database.set_aside_path()}." if database.set_aside_path().exists() else ""
    return (
        f"The database was {reason} and was rebuilt at {clock.local(ts)}.{kept} Memory files are intact and no turn "
        "is decided twice, but the review inbox and history may have gaps. Repeat any replay that was under way."
    )


def stoppages(notebook: Notebook, *, everywhere: bool = False) -> list[str]:
    """One sentence for each thing that keeps turns from being saved: in this checkout, or in any."""
    db, checkout = notebook.db, notebook.checkout
    found = _of_the_daemon() + [
        hold.reason for hold in queue.holds(db) if everywhere or hold.scope in (queue.EVERYTHING, str(checkout.root))
    ]
    if checkout.opt_in:
        try:
            notebook.check_writable()
        except (JevwatchError, OSError) as error:
            found.append(str(error))
        if checkout.opt_in.is_paused():
            found.append(PAUSED)
    if failed := queue.failed_count(db):
        found.append(
            f"{failed} turn(s) could not be decided ({queue.last_error(db)}). `jevwatch retry` tries them again."
        )
    return list(dict.fromkeys(found))
