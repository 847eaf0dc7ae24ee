"""A project that cannot be written, a clock that jumps, and a model that does not arrive."""

import errno
import os
import time
from contextlib import closing

import pytest
from freezegun import freeze_time

from jevwatch import clock, home
from jevwatch.capture import intake
from jevwatch.engine.model import files
from jevwatch.errors import EngineDownError
from jevwatch.ingest.tailer import Tailer
from jevwatch.store import queue
from jevwatch.store.db import connect

DAY = 86400


def stuck(project):
    return " ".join(project.json("status")[0]["stuck"])


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_a_write_that_fails_leaves_the_file_whole_and_the_turn_waiting(project, decide_all, monkeypatch, number):
    def fail(_):
        raise OSError(number, os.strerror(number))

    project.add("decision", "Earlier.")
    before = project.file.read_bytes()
    project.say("decision: Later.")
    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", fail)
        decide_all()
    assert project.file.read_bytes() == before
    assert not list(project.root.glob(".JEVMEM*"))
    assert os.strerror(number) in stuck(project)
    decide_all()
    assert project.texts() == ["Earlier.", "Later."]
    assert not stuck(project)


def test_a_project_that_has_vanished_is_waited_for_and_not_made_anew(project, decide_all, scratch_home):
    project.say("decision: Kept.")
    away = project.root.rename(scratch_home / "unmounted")
    decide_all()
    assert not project.root.exists()
    assert "is missing" in queue.holds(connect())[0].reason
    away.rename(project.root)
    decide_all()
    assert project.texts() == ["Kept."]


def test_a_full_disk_shows_though_nothing_can_be_written_about_it(project, monkeypatch):
    monkeypatch.setattr(home, "LEAST_FREE", 1 << 80)
    assert "is full" in stuck(project)


@pytest.mark.parametrize("error", [ValueError("once"), EngineDownError("down")])
def test_a_wait_set_by_a_clock_that_ran_ahead_ends_when_it_is_put_right(project, decide_all, engine, error):
    project.say("decision: Waited.")
    engine.errors["decision: Waited."] = error
    with freeze_time(clock.stamp(time.time() + 400 * DAY)):
        decide_all()
    engine.errors.clear()
    decide_all()
    assert project.texts() == ["Waited."]


def test_a_line_dated_in_the_future_can_be_superseded(project, decide_all):
    project.say("decision: Redis.", ts=clock.stamp(time.time() + 400 * DAY))
    decide_all()
    project.say("decision: Redis. => Postgres.")
    decide_all()
    assert project.texts() == ["Postgres."]


def test_a_tailer_that_slept_for_a_week_misses_nothing(project):
    """During sleep the wall clock runs on, the monotonic one stands still, and no change notice comes."""
    now = 0.0
    with closing(connect()) as db:
        project.say("before")
        tailer = Tailer(intake.Ledger(db), intake.earliest_opt_in(), clock=lambda: now)
        tailer.poll()
        with freeze_time(clock.stamp(time.time() + 7 * DAY)):
            project.say("after")
            project.say("elsewhere", session="new")
            now += 120
            while tailer.poll():
                pass
        assert queue.counts(db)["seen"] == 3


def test_a_model_that_was_cut_short_is_not_used_and_the_turns_wait(project, monkeypatch, tmp_path):
    (tmp_path / "tokenizer.json").write_bytes((files.backbone_dir() / "tokenizer.json").read_bytes())
    (tmp_path / "model.safetensors").write_bytes(bytes(1000))
    project.cli("config", "set", "model_dir", tmp_path)
    project.say("thanks")
    with monkeypatch.context() as patched:
        patched.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        assert "SHA-256 differs" in project.cli("run", "--once", status=1).output
        assert not files.is_ready()
        assert project.turns()["pending"] == 1
    project.cli("run", "--once")
    assert project.turns()["decided"] == 1
