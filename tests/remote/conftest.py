import os
import shutil
import sys
from pathlib import Path

import pytest

from jevwatch.config import keys, user
from jevwatch.engine.local import engine as local_engine
from jevwatch.engine.local.candidates import Candidates
from jevwatch.engine.remote import http
from tests.remote.fakes import KEY, Fake


@pytest.fixture
def fake():
    fake = Fake()
    yield fake
    fake.close()
    assert not fake.faults


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(http, "FIRST_PAUSE", 0)


@pytest.fixture(autouse=True)
def bin_folder(scratch_home, monkeypatch):
    """The whole PATH, so that no client of this machine can be found."""
    folder = scratch_home / "path"
    folder.mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    return folder


@pytest.fixture
def plain_filter(monkeypatch):
    """The local engine finds nothing itself, and is sure only that a turn which starts with `run` is a skip."""
    monkeypatch.setattr(local_engine, "candidates", lambda turn: Candidates(0 if turn.user[:3] == "run" else 0.5, []))


@pytest.fixture
def use(fake, bin_folder):
    """Point the settings of jev, openai, anthropic or agent at the fake, and choose it as the engine or the writer."""

    def use(service, job="engine"):
        if service == "agent":
            script, port = Path(__file__).with_name("stand_in.py"), fake.url.rpartition(":")[2]
            (bin_folder / "claude").write_text(f'#!/bin/sh\nexec "{sys.executable}" -IS "{script}" {port} "$@"\n')
            os.chmod(bin_folder / "claude", 0o755)
            settings = {job: "agent"}
        elif service == "jev":
            settings = {job: "jev", "jev.base_url": fake.url}
        else:
            base_url = fake.url + ("/v1" if service == "openai" else "")
            settings = {job: "llm", "llm.api": service, "llm.base_url": base_url, "llm.model": "small"}
        for key, value in settings.items():
            user.set_value(key, value)
        if service != "agent":
            keys.store(settings[job], KEY)

    return use
