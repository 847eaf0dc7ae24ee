"""Each broken link is found, and comes with its fix."""

import json
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from jevwatch import clock, daemon, home
from jevwatch.assist import ping, server
from jevwatch.config import keys, user
from jevwatch.doctor import running
from jevwatch.engine.model import files
from jevwatch.process import presence
from jevwatch.service import manager
from jevwatch.store import db
from tests.support import Project


@contextmanager
def answering():
    """The daemon's lock and socket, in this process."""
    with presence.claimed(), server.listening():
        yield


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(running, "START_SECONDS", 0)


def found(project, level="fail", status=1):
    checks = [check for check in project.json("doctor", status=status)[0]["checks"] if check["level"] == level]
    assert level != "fail" or all(check["fix"] for check in checks)
    return {check["check"]: f"{check['text']} {check['fix']}" for check in checks}


def test_a_whole_set_up_passes(project, decide_all):
    project.cli("enable", "--tool", "claude")
    project.cli("service", "install")
    project.say("decision: Use Postgres.")
    decide_all()
    with answering():
        assert {"service", "daemon", "logs", "model", "progress", "project", "hooks"} <= set(found(project, "ok", 0))
        assert "Nothing failed." in project.cli("doctor").stdout


def test_a_daemon_that_is_down_fails(project):
    assert list(found(project)) == ["daemon"]
    assert "service install" in found(project)["daemon"]


def test_a_service_that_has_stopped_fails(project, managers):
    project.cli("service", "install")
    managers.crash()
    assert "service logs" in found(project)["service"]


def test_a_unit_that_cannot_be_read_fails(project):
    project.cli("service", "install")
    manager().path.write_text('Environment="PATH=/bin')
    assert "cannot be read" in found(project)["service"]


def test_a_daemon_that_does_not_answer_fails(project):
    with presence.claimed():
        assert "does not answer" in found(project)["daemon"]


def test_a_daemon_from_before_an_upgrade_fails(project, monkeypatch):
    with answering():
        monkeypatch.setattr(ping, "version", lambda _: "99.0")
        assert "but 99.0 is installed" in found(project)["daemon"]


def test_a_daemon_that_watches_other_folders_fails(project, monkeypatch, scratch_home):
    with answering():
        monkeypatch.setenv("CODEX_HOME", str(scratch_home / "moved"))
        assert "moved" in found(project)["daemon"]


def test_a_missing_model_fails(project, monkeypatch, scratch_home):
    monkeypatch.delenv("XDG_CACHE_HOME")
    assert not files.is_ready()
    assert "model_dir" in found(project)["model"]


def test_a_key_that_is_missing_or_only_in_the_shell_fails(project, monkeypatch):
    project.cli("config", "set", "engine", "jev")
    assert "jevwatch key jev" in found(project)["engine"]
    monkeypatch.setenv("TYPESAFE_API_KEY", "a-secret")
    assert "engine" not in found(project)
    project.cli("service", "install")
    assert "no key from your shell" in found(project)["engine"]
    keys.store("jev", "a-secret")
    assert "engine" not in found(project)
    assert "a-secret" not in project.cli("doctor", status=1).output


def test_turns_that_have_waited_long_fail(project):
    user.set_opt_in(project.root, user.OptIn(clock.when("1d")))
    project.say("decision: Use Postgres.", ts=clock.when("1h"))
    with closing(db.connect()) as connection:
        daemon.catch_up(connection, lambda: False)
    assert "1 pending" in found(project)["progress"]


def test_a_log_in_an_unknown_format_fails(project, decide_all):
    log = project.say("Hello.").with_name("new.jsonl")
    log.write_text((json.dumps({"kind": "utterance", "words": "Hello."}) + "\n") * 60)
    decide_all()
    assert "Upgrade jevwatch" in found(project)["formats"]


def test_codexs_review_matters_only_to_those_who_use_codex(project):
    project.cli("enable")
    assert "hooks" not in found(project)
    (Path.home() / ".codex/sessions").mkdir(parents=True)
    assert "Hooks need review" in found(project)["hooks"]


def test_hooks_that_were_taken_out_fail(project):
    project.say("Hello.")
    project.cli("enable")
    (project.root / ".claude/settings.local.json").write_text("{}")
    assert "jevwatch enable" in found(project)["hooks"]


def test_a_merge_conflict_fails_and_a_pause_does_not(project):
    project.cli("pause")
    assert "jevwatch resume" in found(project, "warn")["project"]
    project.file.write_text("<<<<<<< HEAD\n=======\n>>>>>>> other\n")
    assert "conflict" in found(project)["project"]


def test_jevmem_fails_only_where_it_has_run_and_is_on(project):
    (config := project.root / "jevmem.config.json").write_text("{}")
    assert "jevmem" not in found(project)
    (project.root / ".jevmem").mkdir()
    assert "twice" in found(project)["jevmem"]
    config.write_text('{"enabled": false}')
    assert "jevmem" not in found(project)


def test_a_broken_config_and_database_are_both_named(project):
    user.path().write_text("engine = ")
    (home.state_dir() / "state.db").write_bytes(b"Not a database. " * 100)
    assert list(found(project)) == ["config"]
    assert "was rebuilt" in found(project, "warn")["database"]


def test_outside_a_project_the_rest_is_still_checked(scratch_home):
    with answering():
        assert "not enabled" in found(Project(scratch_home), "warn", 0)["project"]
