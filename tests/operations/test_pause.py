"""A turn sent during a pause is never taken."""

import time

import pytest

from jevwatch import home
from tests.support import stored_bytes


def step(project, *command):
    """Timestamps have milliseconds, so a turn is kept apart from the command before and after it."""
    time.sleep(0.002)
    result = project.cli(*command)
    time.sleep(0.002)
    return result


@pytest.fixture
def paused(project):
    project.say("decision: Before.")
    step(project, "pause")
    project.say("decision: During.", "A confidential reply.")
    return project


def test_only_turns_outside_the_pause_are_taken(paused, decide_all):
    step(paused, "resume")
    paused.say("decision: After.")
    decide_all("")
    assert paused.texts() == ["Before.", "After."]


def test_the_reply_to_a_paused_turn_is_not_stored_with_the_next_ones(paused, decide_all):
    step(paused, "resume")
    paused.say("An interrupted turn.", "")
    paused.say("Go on.", "A reply to keep.")
    time.sleep(0.002)
    paused.say("Yes, do that.")
    decide_all()
    assert b"confidential" not in stored_bytes()
    assert paused.notebook.db.execute("SELECT previous FROM turns").fetchall()[-1] == ("A reply to keep.",)


@pytest.mark.parametrize(
    "commands", ["resume disable enable", "disable enable", "disable disable enable enable resume"]
)
def test_a_pause_outlasts_disable_and_the_database(paused, decide_all, commands):
    for command in commands.split():
        step(paused, command)
    for path in home.state_dir().glob("state.db*"):
        path.unlink()
    paused.say("decision: After.")
    decide_all("")
    assert paused.texts() == ["Before.", "After."]


def test_pausing_or_enabling_again_does_not_end_the_pause(paused, decide_all):
    step(paused, "pause")
    step(paused, "enable", "--no-hooks")
    paused.say("decision: Still during.")
    decide_all()
    assert paused.texts() == ["Before."]
    assert "paused" in paused.cli("status").stdout


def test_resuming_without_a_pause_does_not_start_one(project, decide_all):
    assert "was not paused" in step(project, "resume").stdout
    project.say("decision: Taken.")
    decide_all()
    assert project.texts() == ["Taken."]


def test_a_project_that_is_not_enabled_cannot_be_paused(project):
    project.cli("disable")
    assert "not enabled" in project.cli("pause", status=1).stderr
