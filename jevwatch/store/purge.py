"""Delete all that is stored about a project, down to the bytes in the database's files."""

from pathlib import Path

from jevwatch.errors import JevwatchError
from jevwatch.store import journal
from jevwatch.store.db import Db, last_rebuild, set_aside_path, transaction

# Found by their column, so that a table added later cannot be missed. Deleting lines writes to `revisions`.
_TABLES = """
    SELECT t.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c
    WHERE t.type = 'table' AND c.name = 'project' ORDER BY t.name = 'revisions'
"""


def counts(db: Db, project: Path) -> dict[str, int]:
    """The project's rows in each table."""
    return {
        table: db.execute(f"SELECT count(*) FROM {table} WHERE project = ?", (str(project),)).fetchone()[0]
        for (table,) in db.execute(_TABLES).fetchall()
    }


def delete(db: Db, project: Path) -> None:
    journal.discard(project)
    with transaction(db):
        db.execute("DELETE FROM holds WHERE scope IN (SELECT root FROM turns WHERE project = ?)", (str(project),))
        db.execute("DELETE FROM cache")  # Its keys are hashes, which do not tell whose an entry is.
        db.execute("DELETE FROM correction WHERE EXISTS (SELECT 1 FROM labels WHERE project = ?)", (str(project),))
        for (table,) in db.execute(_TABLES).fetchall():
            db.execute(f"DELETE FROM {table} WHERE project = ?", (str(project),))


def empty_the_log(db: Db) -> bool:
    """The write-ahead log keeps old copies of pages. False if a reader is still using them."""
    is_busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_busy


def expire_set_aside(db: Db, before: str) -> None:
    """A damaged database holds turns' text too."""
    if (rebuild := last_rebuild(db)) and rebuild[0] < before:
        set_aside_path().unlink(missing_ok=True)


def wipe_remains(db: Db) -> None:
    """Deleted text lingers in the write-ahead log, and in the unused parts of pages."""
    set_aside_path().unlink(missing_ok=True)
    db.execute("VACUUM")
    if not empty_the_log(db):
        raise JevwatchError(
            "The rows are deleted, but another program is reading the database, so their text may still be in its "
            "files. Close that program and run `jevwatch purge` again."
        )
