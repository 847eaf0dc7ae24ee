import json
from datetime import timedelta

import pytest
from freezegun import freeze_time

from jevwatch.capture.upkeep import Upkeep
from jevwatch.errors import EngineDownError
from jevwatch.store import queue
from tests.support import Project, stored_bytes

RULE = "constraint: Never log emails."


def test_a_project_that_is_not_enabled_leaves_no_text(project, scratch_home, decide_all):
    Project.create(scratch_home / "other").say("todo: Buy zeppelins.", "Zeppelins it is.")
    decide_all("")
    assert project.turns()["seen"] == 0
    assert b"eppelins" not in stored_bytes()


def test_secrets_are_scrubbed_before_they_are_stored(project, decide_all):
    project.say("todo: Rotate PGPASSWORD=hunter2hunter2 and tell ada@example.com", "Card 4111 1111 1111 1111 works.")
    decide_all()
    everything = stored_bytes() + project.file.read_bytes()
    assert b"Rotate" in everything
    assert not [secret for secret in (b"hunter2", b"ada@", b"4111 1111") if secret in everything]


def test_a_bad_turn_backs_off_while_the_rest_go_on_and_can_be_retried(project, engine, decide_all):
    engine.errors[RULE] = ValueError("boom")
    project.say(RULE)
    project.say("todo: Paint it.")
    with freeze_time() as time:
        decide_all()
        assert project.texts() == ["Paint it."]
        time.tick(timedelta(seconds=10))
        decide_all()
        assert engine.judged.count(RULE) == 1
        for _ in range(10):
            time.tick(timedelta(minutes=10))
            decide_all()
    assert engine.judged.count(RULE) == queue.MOST_ATTEMPTS
    assert project.turns() == {"seen": 2, "pending": 0, "decided": 1, "failed": 1}
    assert "boom" in project.cli("status").stdout
    engine.errors.clear()
    project.cli("retry")
    decide_all()
    assert "Never log emails." in project.texts()


def test_an_outage_holds_turns_in_order_for_as_long_as_it_lasts(project, engine, decide_all):
    engine.errors[RULE] = EngineDownError("No answer.")
    project.say(RULE)
    project.say("todo: Paint it.")
    with freeze_time() as time:
        for _ in range(20):
            decide_all()
            time.tick(timedelta(days=1))
        assert project.turns()["pending"] == 2
        engine.errors.clear()
        decide_all()
    assert project.texts() == ["Never log emails.", "Paint it."]
    assert project.json("status")[0]["stuck"] == []


@pytest.mark.parametrize(
    "marker", ["MERGE_HEAD", "rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG"]
)
def test_a_project_in_the_middle_of_git_work_waits_alone(project, scratch_home, decide_all, marker):
    other = Project.create(scratch_home / "other")
    other.cli("enable", "--no-hooks")
    (project.root / ".git" / marker).touch()
    project.say(RULE)
    other.say(RULE)
    decide_all()
    assert (project.texts(), other.texts()) == ([], ["Never log emails."])
    assert "in progress" in project.cli("status").stdout
    (project.root / ".git" / marker).unlink()
    decide_all()
    assert project.texts() == ["Never log emails."]


@pytest.mark.parametrize("is_deleted_meanwhile", [False, True])
def test_a_reply_that_comes_after_the_turn_seemed_over_is_decided_too(
    project, engine, decide_all, is_deleted_meanwhile
):
    log = project.say(RULE, "First answer.")
    decide_all()
    if is_deleted_meanwhile:
        project.file.write_text("# JEVMEM.md\n")
    reply = json.loads(log.read_text().splitlines()[-1].replace("First", "Second")) | {"uuid": "later"}
    with log.open("a") as file:
        print(json.dumps(reply), file=file)
    decide_all()
    assert engine.judged == [RULE, RULE]
    assert (project.turns()["seen"], project.texts()) == (1, [] if is_deleted_meanwhile else ["Never log emails."])


def test_a_decided_turns_text_is_erased_in_time_and_it_is_not_taken_again(project, engine, decide_all):
    project.say("chatter about zeppelins")
    decide_all()
    db = project.notebook.db
    with freeze_time() as time:
        time.tick(timedelta(days=31))
        Upkeep(db).do_what_is_due()
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    assert b"zeppelins" not in stored_bytes()
    decide_all("")
    assert len(engine.judged) == 1
