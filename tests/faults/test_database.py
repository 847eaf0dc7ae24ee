"""A database that is damaged, deleted, locked or out of room."""

import random
import sqlite3
from contextlib import closing

import pytest

from jevwatch import daemon, home
from jevwatch.capture.dry_run import DryRun
from jevwatch.capture.upkeep import Upkeep
from jevwatch.store import db as database
from jevwatch.store import queue
from tests.support import running_daemon, wait_for

PAGE = 4096


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def spoil_table(path, table):
    with closing(sqlite3.connect(path)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", (table,)).fetchone()
    overwrite(path, (page - 1) * PAGE, b"\xff" * PAGE)


def delete(path):
    for file in path.parent.glob("state.db*"):
        file.unlink()


HARMS = {
    "overwritten": lambda path: path.write_bytes(b"not a database" * 999),
    "emptied": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[: 9 * PAGE + 100]),
    "bad schema": lambda path: path.write_bytes(path.read_bytes().replace(b"TABLE turns", b"TAB\xff\xfe turns")),
    "bad page": lambda path: spoil_table(path, "turns"),
    "deleted": delete,
}


@pytest.mark.parametrize("harm", HARMS)
def test_a_rebuild_repeats_and_revives_nothing(project, decide_all, engine, state_file, harm):
    project.say("decision: Purged.")
    decide_all()
    project.cli("purge", "--yes")
    project.say("decision: Kept.")
    project.say("decision: Forgotten.")
    project.say("decision: Deleted by hand.")
    decide_all()
    project.cli("pause")
    project.say("decision: Paused.")
    decide_all()
    project.cli("resume")
    project.cli("forget", next(row["id"] for row in project.json("list") if row["text"] == "Forgotten."))
    project.file.write_text("".join(row for row in project.file.read_text().splitlines(True) if "Kept" in row))
    project.say("decision: Waiting.")
    with closing(database.connect()) as db:
        daemon.catch_up(db, lambda: False)
    engine.judged.clear()

    HARMS[harm](state_file())
    project.turns()
    database.mend()  # As `run` does first. Other commands mend only the damage that they meet.
    assert "was rebuilt" in project.json("status")[0]["rebuilt"]
    decide_all()
    decide_all("")

    assert engine.judged == ["decision: Waiting."]
    assert project.texts() == ["Kept.", "Waiting."]
    assert project.turns() == {"seen": 4, "pending": 0, "decided": 4, "failed": 0}
    assert database.set_aside_path().exists() == (harm not in ("deleted", "emptied"))


def test_a_turn_that_waited_behind_later_ones_is_still_decided(project, decide_all, engine, state_file):
    engine.errors["decision: Early."] = ValueError("not yet")
    project.say("decision: Early.")
    project.say("decision: Late.")
    decide_all()
    engine.errors.clear()
    delete(state_file())
    decide_all()
    assert project.texts() == ["Late.", "Early."]


def test_what_can_be_read_is_carried_over(project, decide_all, state_file):
    project.say("decision: Not committed yet.")
    decide_all()
    spoil_table(state_file(), "logs")
    assert "was rebuilt" in project.cli("doctor", status=1).output
    project.file.unlink()
    project.cli("restore", *project.json("status")[0]["project"]["vanished"])
    assert project.texts() == ["Not committed yet."]


@pytest.mark.parametrize("seed", range(8))
def test_noise_anywhere_in_the_file_is_survived(project, decide_all, state_file, seed):
    for number in range(30):
        project.say(f"decision: Fact {number}." if number < 3 else "go on " * 100)
    decide_all()
    chance, path = random.Random(seed), state_file()
    for _ in range(3):
        overwrite(path, chance.randrange(path.stat().st_size // PAGE) * PAGE, chance.randbytes(PAGE))
    database.mend()
    project.say("decision: Fact 3.")
    decide_all()
    assert project.texts() == [f"Fact {number}." for number in range(4)]
    assert project.turns()["decided"] == 31


def test_a_first_database_is_no_rebuild(project):
    assert project.json("status")[0]["rebuilt"] is None


def test_a_dry_run_does_not_count_as_deciding(project, decide_all):
    project.say("decision: Later.")
    dry = DryRun()
    daemon.catch_up(dry.db, lambda: False)
    assert dry.worker.step()
    decide_all()
    assert project.texts() == ["Later."]


@pytest.mark.parametrize("command", ["purge --yes", "config set keep_days 0"])
def test_the_file_that_was_set_aside_does_not_outlive_its_text(project, state_file, command):
    project.turns()
    HARMS["overwritten"](state_file())
    project.turns()
    project.cli(*command.split())
    Upkeep(database.connect()).do_what_is_due()
    assert not database.set_aside_path().exists()


def test_erased_text_leaves_every_file(project, decide_all):
    chance = random.Random(0)
    with closing(database.connect()) as db:  # While it is open, as in the daemon, the write-ahead log stays.
        for _ in range(150):
            project.say("zebra crossing " * chance.choice((1, 5, 30, 400)))
        decide_all()
        project.cli("config", "set", "keep_days", "0")
        Upkeep(db).do_what_is_due()
        assert [path.name for path in home.state_dir().glob("state*") if b"zebra" in path.read_bytes()] == []


@pytest.mark.parametrize("harm", ["overwritten", "deleted"])
def test_a_running_daemon_recovers_by_itself(project, state_file, harm):
    def decided():  # Asked of the journal: any command would do the mending for the daemon.
        return sum(len(path.read_bytes().split()) for path in home.state_dir().glob("decided/*"))

    with running_daemon() as process:
        project.say("thanks")
        wait_for(lambda: decided() == 1)
        with closing(database.connect()) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        HARMS[harm](state_file())
        project.say("go on")
        wait_for(lambda: decided() == 2 and database.identity())
        wait_for(lambda: project.turns()["decided"] == 2)
        assert project.json("status")[0]["rebuilt"]
        assert process.poll() is None


def test_a_locked_database_loses_nothing(project, decide_all):
    project.say("decision: Waited.")
    with closing(database.connect()) as holder, closing(database.connect()) as db:
        db.execute("PRAGMA busy_timeout = 1")
        holder.execute("BEGIN IMMEDIATE")
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            daemon.catch_up(db, lambda: False)
        assert queue.counts(db)["seen"] == 0
        assert not database.mend()
    decide_all()
    assert project.texts() == ["Waited."]


def test_with_no_room_a_run_fails_and_the_next_one_takes_the_turns(project, decide_all, capped, state_file):
    project.turns()
    for number in range(20):
        project.say(f"decision: Fact {number}.", "So be it. " * 5000)
    done = capped("run", "--once", file_size=state_file().stat().st_size // 1024 + 40)
    assert done.returncode == 1
    assert b"database failed" in done.stderr
    decide_all()
    assert len(project.texts()) == 20
    assert project.json("status")[0]["rebuilt"] is None


def test_a_run_fails_if_one_log_was_not_stored_but_takes_the_others(project, scratch_home):
    (scratch_home / "odd").mkdir()
    (scratch_home / "odd/.git").write_bytes(b"gitdir: a\0b")
    project.say("thanks", session="odd", cwd=scratch_home / "odd")
    project.say("thanks")
    assert "1 log(s) were not stored" in project.cli("run", "--once", status=1).output
    assert project.turns()["decided"] == 1
