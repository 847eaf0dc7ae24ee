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

_STASHES_READ = 10


def fingerprint(notebook: Notebook) -> list[object]:
    """Changes when `settle` may have something to find, and costs no process."""
    marks: list[object] = [lines.revision(notebook.db, notebook.project)]
    for root in (notebook.project, *git.linked_worktrees(notebook.project)):
        logs = (git.git_dir(root) or root) / "logs"
        paths = notebook.checkout._replace(root=root).memory_file, logs / "HEAD", logs / "refs/stash"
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


def in_commits(notebook: Notebook) -> set[str]:
    """The ids of the lines in HEAD, and of those lately committed on any branch."""
    patches = _git(
        notebook,
        "log",
        "--branches",
        "--remotes",
        "-200",
        "-p",
        "-U0",
        "--no-textconv",
        "--no-color",
        "--format=",
        "--",
        _name(notebook),
    )
    added = b"\n".join(row[1:] for row in patches.splitlines() if row.startswith(b"+"))
    return _ids_at(notebook, "HEAD") | {memory.id for memory in Document(added).memories}


def in_index(notebook: Notebook) -> set[str]:
    return _ids_at(notebook, "")


def _in_stashes(notebook: Notebook) -> set[str]:
    """A stash keeps untracked files in its third parent."""
    stashes = _git(notebook, "stash", "list", f"-{_STASHES_READ}", "--format=%H").decode().split()
    return {line_id for stash in stashes for commit in (stash, f"{stash}^3") for line_id in _ids_at(notebook, commit)}


def _ids_at(notebook: Notebook, commit: str) -> set[str]:
    return {memory.id for memory in Document(_git(notebook, "show", f"{commit}:./{_name(notebook)}")).memories}


def _name(notebook: Notebook) -> str:
    return str(notebook.checkout.memory_file.relative_to(notebook.checkout.keeper))


def _is_tracked(notebook: Notebook) -> bool:
    checkout = notebook.checkout
    return bool(git.git_dir(checkout.keeper)) and not (checkout.opt_in and checkout.opt_in.private)


def _git(notebook: Notebook, *arguments: str) -> bytes:
    return (_is_tracked(notebook) and git.run(notebook.checkout.keeper, *arguments)) or b""


def _changes(notebook: Notebook, records: list[Record]) -> list[tuple[Record, State]]:
    root, path = notebook.checkout.keeper, notebook.checkout.memory_file
    if not root.is_dir() or git.operation_in_progress(root):
        return []
    document, is_tracked = notebook.document(), _is_tracked(notebook)
    is_any_missing = any(not document.get(record.id) for record in records)
    committed = in_commits(notebook) if is_any_missing else _ids_at(notebook, "HEAD")
    stashed = _in_stashes(notebook) if is_any_missing else set()

    def state(record: Record) -> State:
        if record.id in committed:
            return "committed"
        if memory := document.get(record.id):
            return "uncommitted" if memory.live else "dead"
        if record.id in stashed:
            return "uncommitted"
        # Where git cannot have wiped it, a line missing from a file that is still there was deleted on purpose.
        return "vanished" if is_tracked or not path.exists() or record.state == "vanished" else "dead"

    return [(record, now) for record in records if (now := state(record)) != record.state]
