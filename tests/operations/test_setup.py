"""setup, with the real model on plain examples."""

import pytest

from jevwatch import clock
from jevwatch.cli import setup
from jevwatch.service import manager
from tests.support import Project

RULE = "Never log email addresses in this project."


@pytest.fixture
def fresh(scratch_home):
    project = Project.create(scratch_home / "shop")
    project.say(RULE, ts=clock.when("10d"))
    return project


def test_without_a_terminal_it_does_all_but_the_replay(fresh):
    assert RULE in fresh.cli("setup").stdout
    assert manager().is_active()
    assert (fresh.root / ".claude/settings.local.json").exists()
    assert (fresh.texts(), fresh.turns()["seen"]) == ([], 0)


@pytest.mark.parametrize(("answer", "queued"), [("y\n", 1), ("\n", 0)])
def test_the_replay_goes_to_the_service_only_on_a_yes(fresh, monkeypatch, answer, queued):
    monkeypatch.setattr(setup, "at_terminal", lambda: True)
    fresh.cli("setup", stdin=answer)
    assert fresh.turns()["pending"] == queued


def test_without_a_service_manager_it_says_so_and_replays_by_itself(fresh, managers):
    managers.refuse()
    assert "nohup jevwatch run" in fresh.cli("setup", "--yes").stderr
    assert fresh.texts() == [RULE]
    assert "no past turns" in fresh.cli("setup", "--yes").stdout


def test_only_this_projects_history_is_replayed_and_only_as_far_as_asked(fresh, scratch_home, managers):
    other = Project.create(scratch_home / "other")
    other.cli("enable", "--no-hooks")
    other.say("We use Postgres 16.", ts=clock.when("1d"), session="other")
    fresh.say("Thanks!", ts=clock.when("1d"))
    fresh.cli("setup", "--yes", "--no-service", "--since", "5d")
    assert (fresh.turns()["seen"], fresh.texts(), managers.changes()) == (1, [], [])


def test_its_last_words_say_what_is_left_to_do(fresh):
    said = fresh.cli("setup", "--no-service", "--no-hooks", "--since", "30d").stdout
    assert "`jevwatch setup --yes --since 30d --no-service --no-hooks`" in said
    assert "No daemon is running" in said


def test_a_bad_time_changes_nothing(fresh):
    assert "is not a time" in fresh.cli("setup", "--since", "lately", status=1).stderr
    assert not fresh.file.exists()


def test_the_service_of_another_home_is_not_taken_over(fresh, monkeypatch, scratch_home):
    fresh.cli("service", "install")
    unit = manager().path.read_text()
    monkeypatch.setenv("JEVWATCH_HOME", str(scratch_home / "trial"))
    assert "another JEVWATCH_HOME" in fresh.cli("setup").stderr
    assert manager().path.read_text() == unit
