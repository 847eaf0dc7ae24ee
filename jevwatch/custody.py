"""Follow each saved line until it is seen in a commit, and notice one that vanishes before then."""

import os
from itertools import groupby
from pathlib import Path

from jevwatch.memory import git
from jevwatch.memory.document import Document
from jevwatch.notebook import Notebook
from jevwatch.store import events, lines
from jevwatch.store.db import transaction
from jevwatch.store.lines import Record, State


def fingerprint(notebook: Notebook) -> list[object]:
    """Changes when `settle` may have something to find, and costs no process."""
    marks: list[object] = [lines.revision(notebook.db, notebook.project)]
    for root in (notebook.project, *git.linked_worktrees(notebook.project)):
        paths = notebook.checkout._replace(root=root).memory_file, (git.git_dir(root) or root) / "logs/HEAD"
        marks += [os.path.exists(path) and os.stat(path).st_mtime_ns for path in paths]
    return marks


def settle(notebook: Notebook) -> list[Record]:
    """Bring the project's records up to date, and return the lines that have vanished."""
    db, project = notebook.db, notebook.project
    unsettled = lines.in_state(db, project, "uncommitted") + lines.in_state(db, project, "vanished")
    changes: list[tuple[Record, State]] = []
    for root, records in groupby(sorted(unsettled, key=lambda record: record.root), lambda record: record.root):
        changes += _changes(Notebook(db, notebook.checkout._replace(root=Path(root))), list(records))
    if changes:
        with transaction(db):
            for record, state in changes:
                if lines.get(db, project, record.id) == record:
                    lines.set_state(db, project, record.id, state)
                    events.add(db, project, events.LINE, record.id, happened=state)
    return lines.in_state(db, project, "vanished")


def _changes(notebook: Notebook, records: list[Record]) -> list[tuple[Record, State]]:
    root, path = notebook.checkout.keeper, notebook.checkout.memory_file
    if not root.is_dir() or git.operation_in_progress(root):
        return []
    document, name = notebook.document(), str(path.relative_to(root))
    is_tracked = bool(git.git_dir(root)) and not (notebook.checkout.opt_in and notebook.checkout.opt_in.private)
    head = Document((is_tracked and git.run(root, "show", f"HEAD:./{name}")) or b"")
    history = b""
    if is_tracked and any(record.state == "uncommitted" and not document.get(record.id) for record in records):
        history = (
            git.run(
                root, "log", "--branches", "--remotes", "-200", "-p", "-U0", "--no-textconv", "--format=", "--", name
            )
            or b""
        )

    def state(record: Record) -> State:
        if head.get(record.id) or f"<!-- id:{record.id} ".encode() in history:
            return "committed"
        if memory := document.get(record.id):
            return "uncommitted" if memory.live else "dead"
        # Where git cannot have wiped it, a line missing from a file that is still there was deleted on purpose.
        return "vanished" if is_tracked or not path.exists() or record.state == "vanished" else "dead"

    return [(record, now) for record in records if (now := state(record)) != record.state]
