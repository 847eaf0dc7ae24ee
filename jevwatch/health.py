"""Whether saving goes on, and if not, why. `status`, `doctor` and the agent's next start all say the same."""

from jevwatch.errors import JevwatchError
from jevwatch.notebook import Notebook
from jevwatch.store import queue

PAUSED = "This project is paused. `jevwatch resume` ends the pause."


def stoppages(notebook: Notebook, *, everywhere: bool = False) -> list[str]:
    """One sentence for each thing that keeps turns from being saved: in this checkout, or in any."""
    db, checkout = notebook.db, notebook.checkout
    found = [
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
