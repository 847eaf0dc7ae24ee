import json
from contextlib import closing

from jevwatch.store import queue
from jevwatch.store.db import connect

POSTGRES = "We use Postgres for the orders database."
SQLITE = "We use SQLite for the orders database from now on."
RULE = "Never commit .env files to this repository."


def decide(project, user, assistant="Noted.", status=0, **more):
    return project.json("decide", stdin=json.dumps({"user": user, "assistant": assistant} | more), status=status)[0]


def status(project):
    return project.json("status")[0]


def hold():
    with closing(connect()) as db:
        return next(iter(queue.holds(db)), None)
