"""purge and uninstall."""

import shutil
import time

import pytest

from jevwatch import home
from jevwatch.config import keys
from jevwatch.engine.model import files
from jevwatch.process import presence
from jevwatch.service import manager
from jevwatch.store import events, inbox
from jevwatch.store.cache import StoredCache
from tests.support import Project, stored_bytes


def purge(project, *options):
    time.sleep(0.002)
    result = project.cli("purge", "--yes", *options)
    time.sleep(0.002)
    return result


@pytest.fixture
def used(project, decide_all):
    project.say("decision: Zebrafish is the database.", "Zebrafish it is. " * 2000)
    project.say("Tell me about Zebrafish.")
    decide_all()
    db, root = project.notebook.db, str(project.root)
    inbox.add(db, inbox.Item(root, root, "turn", "ts", "todo", "Zebrafish needs a backup.", "unsure", ""))
    events.add(db, project.root, "recall", prompt="Zebrafish?", served=[])
    StoredCache().put("key", b"Zebrafish")
    yield project
    db.close()  # Open until now, as a daemon's is, so that closing does not clear the write-ahead log.


def test_no_text_remains_in_the_database_files_and_other_projects_keep_theirs(used, scratch_home, decide_all):
    other = Project.create(scratch_home / "other")
    other.cli("enable", "--no-hooks")
    other.say("decision: Aardvark is the queue.", session="other")
    decide_all()
    before = used.file.read_bytes()
    assert b"Zebrafish" in stored_bytes()
    purge(used)
    assert b"Zebrafish" not in stored_bytes()
    assert b"Aardvark" in stored_bytes()
    assert used.file.read_bytes() == before


def test_purged_turns_are_not_taken_again_but_new_ones_are(used, decide_all):
    purge(used)
    used.cli("disable")
    used.cli("enable", "--no-hooks")
    time.sleep(0.002)
    used.say("decision: Something new.")
    decide_all("")
    assert used.turns()["seen"] == 1
    assert "Something new." in used.texts()


def test_with_allow_replay_only_a_replay_takes_them_again(used, decide_all):
    purge(used, "--allow-replay")
    log = used.say("A new turn.")
    shutil.copy(log, log.with_name("fork.jsonl"))
    decide_all()
    assert used.turns()["seen"] == 1
    decide_all("")
    assert used.turns()["seen"] == 3


def test_a_paused_project_stays_paused(used):
    used.cli("pause")
    purge(used)
    assert used.notebook.checkout.opt_in.is_paused()


def test_a_turn_that_is_being_decided_leaves_nothing(project, engine, decide_all):
    judge = engine.judge
    engine.judge = lambda *arguments: purge(project) and judge(*arguments)
    project.say("decision: Zebrafish is the database.")
    decide_all()
    assert project.texts() == []
    assert b"Zebrafish" not in stored_bytes()


def test_a_disabled_project_can_be_purged_after_its_folder_is_gone(used, scratch_home, monkeypatch):
    used.cli("disable")
    monkeypatch.chdir(scratch_home)
    shutil.rmtree(used.root)
    purge(Project(scratch_home), used.root)
    assert b"Zebrafish" not in stored_bytes()


def test_a_mistyped_folder_does_not_purge_the_project_around_it(used):
    assert "does not exist" in used.cli("purge", "--yes", "typo", status=1).stderr
    assert used.turns()["seen"] == 2


@pytest.mark.parametrize("command", ["purge", "uninstall"])
def test_nothing_is_deleted_without_a_yes(used, command):
    assert "--yes" in used.cli(command, stdin="y\n", status=1).stderr
    assert used.turns()["seen"] == 2


def test_uninstall_leaves_only_the_file_and_its_attribute(scratch_home, monkeypatch, decide_all):
    monkeypatch.delenv("JEVWATCH_HOME")
    monkeypatch.delenv("XDG_CACHE_HOME")
    assert files.backbone_dir().is_relative_to(scratch_home)
    files.backbone_dir().mkdir(parents=True)
    project = Project.create(scratch_home / "shop")
    log, excluded = project.say("Hello."), (project.root / ".git/info/exclude").read_bytes()
    project.cli("enable")
    project.cli("service", "install")
    keys.store("jev", "a-secret")
    project.say("decision: Use Postgres.")
    decide_all()
    project.cli("uninstall", "--yes")
    left = {path for path in scratch_home.rglob("*") if path.is_file() and ".git" not in path.parts}
    assert left == {scratch_home / ".gitconfig", log, project.file, project.root / ".gitattributes"}
    assert not list(scratch_home.rglob("*jevwatch*"))
    assert (project.root / ".git/info/exclude").read_bytes() == excluded
    assert "Use Postgres." in project.file.read_text()


def test_uninstall_spares_what_is_not_this_homes(project, monkeypatch, scratch_home):
    with monkeypatch.context() as patch:
        patch.setenv("JEVWATCH_HOME", str(scratch_home / "another"))
        project.cli("service", "install")
    (notes := home.state_dir() / "notes.txt").write_text("Mine.")
    project.cli("add", "--personal", "preference", "I like tabs.")
    assert "notes.txt" in project.cli("uninstall", "--yes").stdout
    (personal,) = set(home.state_dir().iterdir()) - {notes}
    assert "I like tabs." in personal.read_text()
    assert manager().is_installed()
    assert files.is_ready()


def test_uninstall_waits_for_a_daemon_in_the_foreground_to_be_stopped(project):
    with presence.claimed():
        assert "Stop it" in project.cli("uninstall", "--yes", status=1).stderr
    assert project.notebook.checkout.opt_in
