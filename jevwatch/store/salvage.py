"""Copy what can still be read from a damaged database into a new one."""

import sqlite3
from contextlib import suppress

# With no positions every log is read again, which brings back the turns that cannot be copied.
_LEFT_BEHIND = ("logs", "problems", "holds", "cache", "revisions")


def copy(old: sqlite3.Connection, new: sqlite3.Connection) -> None:
    """A full disk raises, so that nothing is given up for want of room."""
    for (table,) in new.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
        if table not in _LEFT_BEHIND:
            for order in ("ASC", "DESC"):  # From both ends, as far as the damage.
                _copy_rows(old, new, table, order)


def _copy_rows(old: sqlite3.Connection, new: sqlite3.Connection, table: str, order: str) -> None:
    columns = [name for (name,) in new.execute("SELECT name FROM pragma_table_info(?)", (table,))]
    names = ", ".join(columns)
    with suppress(sqlite3.DatabaseError):
        for row in old.execute(f"SELECT {names} FROM {table} ORDER BY rowid {order}"):
            try:
                new.execute(f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({', '.join('?' * len(row))})", row)
            except sqlite3.OperationalError as error:
                raise OSError(f"The database cannot be rebuilt: {error}") from None
