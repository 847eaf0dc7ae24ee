"""Check our own files."""

import shutil
from contextlib import closing

from jevwatch import health, home
from jevwatch.config import user
from jevwatch.doctor.finding import Finding, Findings
from jevwatch.store import db

LEAST_FREE = 20 << 20


def config() -> Findings:
    yield Finding("ok", f"{user.path()}: {len(user.load().projects)} project(s) enabled.")


def database() -> Findings:
    if shutil.disk_usage(home.private(home.state_dir())).free < LEAST_FREE:
        yield Finding("fail", f"The disk that holds {db.path()} is full.", "Free some space. Turns wait in the logs.")
        return
    db.mend()
    with closing(db.connect()) as connection:
        rebuild = health.rebuild(connection)
    if rebuild:
        yield Finding("warn", rebuild)
    else:
        yield Finding("ok", f"{db.path()} is sound.")
