"""Every test gets a scratch HOME. Only the downloaded base model is shared with the real one."""

import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

from jevwatch import daemon
from jevwatch.capture import replay
from jevwatch.capture.worker import Worker
from jevwatch.engine.model import files
from jevwatch.store.db import connect
from tests.support import Project, ScriptedEngine

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def model_cache():
    files.ensure()
    return files.backbone_dir().parent.parent


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch, model_cache):
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("XDG_", "GIT_", "JEVWATCH_", "CODEX_", "CLAUDE_", "TYPESAFE_", "OPENAI_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS", raising=False)  # It leads to the real user's systemd.
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("JEVWATCH_HOME", str(home / "jevwatch"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(model_cache))
    (home / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
    return Path(home)


@pytest.fixture
def project(scratch_home, monkeypatch):
    """An enabled git repository without hooks, which is also the working directory."""
    project = Project.create(scratch_home / "shop")
    monkeypatch.chdir(project.root)
    project.cli("enable", "--no-hooks")
    return project


@pytest.fixture
def engine():
    return ScriptedEngine()


@pytest.fixture
def decide_all(engine):
    """What `run --once` does, with the scripted engine. Pass a time, or "", to replay."""

    def run(replay_since=None):
        with closing(connect()) as db:
            if replay_since is not None:
                replay.enqueue(db, replay.logs_since(replay_since), replay_since)
            daemon.catch_up(db, lambda: False)
            worker = Worker(db, lambda settings: engine)
            while worker.step():
                pass

    return run
