"""Check our own files."""

import shutil
import sqlite3
from contextlib import closing

from jevwatch.config import user
from jevwatch.doctor.finding import Finding, Findings
from jevwatch.store import db

LEAST_FREE = 20 << 20


def config() -> Findings:
    yield Finding("ok", f"{user.path()}: {len(user.load().projects)} project(s) enabled.")


def database() -> Findings:
    try:
        with closing(db.connect()) as connection:
            damage = db.damage(connection)
    except sqlite3.OperationalError:
        raise  # Busy, full or closed to us, but not damaged.
    except sqlite3.DatabaseError as error:
        damage = str(error)
    if damage:
        yield Finding(
            "fail",
            f"{db.path()} is damaged: {damage}",
            "Stop the daemon, move state.db* out of that folder and start it again. Memory files, opt-ins and pauses "
            "are not in it, and turns are read again from the logs.",
        )
    elif shutil.disk_usage(db.path()).free < LEAST_FREE:
        yield Finding("fail", f"The disk that holds {db.path()} is full.", "Free some space. Turns wait in the logs.")
    else:
        yield Finding("ok", f"{db.path()} is sound.")
