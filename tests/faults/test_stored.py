"""What earlier versions left on disk must still open, and mean the same."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from jevwatch import home
from jevwatch.config import user
from jevwatch.store import db as database
from jevwatch.store import journal
from jevwatch.text import digest
from tests.support import Project

STORED = Path(__file__).parents[2] / "fixtures/stored"
LIVE = ["Sessions live in Postgres.", "Never log card numbers."]
WAITING = "Exports were empty because the cursor closed early."


@pytest.fixture(params=sorted(path.name for path in STORED.iterdir() if path.is_dir()))
def upgraded(request, scratch_home):
    def stored(name):
        return (STORED / request.param / name).read_text(encoding="utf-8").replace("/home/dev", str(scratch_home))

    project = Project.create(scratch_home / "shop")
    places = {
        "config.toml": user.path(),
        "JEVMEM.md": project.file,
        "decided": journal.folder() / digest(str(project.root)),
        "session.jsonl": scratch_home / ".claude/projects/-shop/session.jsonl",
    }
    for name, path in places.items():
        home.private(path.parent)
        path.write_text(stored(name), encoding="utf-8")
    with closing(sqlite3.connect(database.path())) as db:
        db.executescript(stored("state.sql"))
    return project


def test_stored_state_opens_and_work_goes_on(upgraded, decide_all, engine):
    (status,) = upgraded.json("status")
    assert status["turns"] == {"seen": 7, "pending": 1, "decided": 6, "failed": 0}
    assert (status["project"]["review"], status["rebuilt"]) == (1, None)
    assert user.load().settings["guard.mode"] == "block"
    lines = upgraded.json("list", "--all")
    assert [line["kind"] for line in lines] == ["superseded", "decision", "constraint", "retired"]
    assert "it reverses a line" in upgraded.cli("why", lines[1]["id"]).output
    decide_all("")
    assert len(engine.judged) == 1
    assert upgraded.texts() == [*LIVE, WAITING]


def test_a_stored_journal_serves_a_rebuild(upgraded, decide_all, engine):
    database.path().unlink()
    decide_all("")
    assert len(engine.judged) == 1
    assert upgraded.texts() == [*LIVE, WAITING]


def test_the_stored_schema_migrates_to_that_of_a_new_database(upgraded):
    def schema():
        with closing(database.connect()) as db:
            return sorted(db.execute("SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL"))

    migrated = schema()
    database.path().unlink()
    assert migrated == schema()
