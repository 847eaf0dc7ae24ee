"""This user's own lines: one private file outside any repository, served in every enabled project."""

from contextlib import suppress
from pathlib import Path

from jevwatch import atomic, home
from jevwatch.errors import JevwatchError, NotNowError
from jevwatch.memory import file
from jevwatch.memory.document import Document
from jevwatch.memory.line import Memory
from jevwatch.memory.project import Checkout
from jevwatch.notebook import Notebook, custody
from jevwatch.store import lines
from jevwatch.store.db import Db

_HEADER = b"# Personal memory\n\nYour own lines, one each. jevwatch recalls them in all of your enabled projects.\n"
_NOTHING = Document(b"")


class _ConfigFolder(Checkout):
    @property
    def memory_file(self) -> Path:
        return (self.root / "personal.md").resolve()


class Personal(Notebook):
    """Its records are kept under the config folder, as a project's are under its root."""

    def __init__(self, db: Db) -> None:
        super().__init__(db, _ConfigFolder(home.config_dir(), home.config_dir()))

    def document(self) -> Document:
        """Empty while the file cannot be read, so that no project's memory depends on it. `trouble` says why."""
        with suppress(NotNowError, OSError):
            return super().document()
        return _NOTHING

    def trouble(self) -> str | None:
        try:
            file.check_whole(self.checkout.memory_file, super().document())
        except (NotNowError, OSError) as error:
            return str(error)
        return None

    def check_writable(self) -> None:
        """Also makes the file, and closes it to other users again if an editor opened it to them."""
        if trouble := self.trouble():
            raise NotNowError(trouble)
        home.private(self.project)
        with atomic.locked(path := self.checkout.memory_file):
            if not path.exists():
                atomic.write(path, _HEADER, 0o600)
            path.chmod(path.stat().st_mode & 0o700)


def holder(notebook: Notebook, line_id: str) -> tuple[Notebook, Memory]:
    """The line with this id, and the file that has it. A moved line keeps its id, so a live one goes first."""
    found: list[tuple[Notebook, Memory]] = []
    with suppress(JevwatchError):
        found.append((own := Personal(notebook.db), own.find(line_id)))
    try:
        found.insert(0, (notebook, notebook.find(line_id)))
    except JevwatchError:
        if not found:
            raise
    return max(found, key=lambda each: each[1].live)


def is_shared(notebook: Notebook, memory: Memory) -> bool:
    """Whether git has the line, so that teammates may."""
    return memory.id in custody.in_commits(notebook)


def is_staged(notebook: Notebook, memory: Memory) -> bool:
    return memory.id in custody.in_index(notebook)


def move(notebook: Notebook, memory: Memory) -> Memory:
    """A shared line is retired, since a merge would undo deleting it. Any other leaves no trace in the project's file.

    The copy is written first, so a crash leaves the line in both files and moving it again finishes the job.
    """
    if not memory.live:
        raise JevwatchError(f"The line {memory.id} is no longer live.")
    notebook.check_writable()
    record = notebook.records().get(memory.id)
    origin: lines.Origin = record.origin if record and record.text == memory.text else "file"  # Moving is not trusting.
    moved = Personal(notebook.db).add(memory._replace(stale=""), origin)
    if is_shared(notebook, memory):
        notebook.forget(memory.id)
    else:
        notebook.erase(memory.id, "moved to personal memory")
    return moved
