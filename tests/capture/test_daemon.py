import subprocess

from tests.support import JEVWATCH, running_daemon, wait_for

RULE = "Never log customer email addresses."


def test_the_daemon_saves_live_turns_takes_a_replay_refuses_a_twin_and_stops_cleanly(project):
    with running_daemon() as daemon:
        project.say(RULE)
        wait_for(lambda: project.texts() == [RULE])
        assert project.json("status")[0]["running"]

        project.say("We use pnpm as the package manager in this repo.", ts="2026-05-01T10:00:00.000Z", session="old")
        assert "running daemon" in project.cli("run", "--replay").stderr
        wait_for(lambda: len(project.texts()) == 2)

        twin = subprocess.run([*JEVWATCH, "run"], capture_output=True, text=True)
        assert (twin.returncode, "already running" in twin.stderr) == (1, True)
    assert daemon.returncode == 0
    assert not project.json("status")[0]["running"]


def test_turns_wait_while_the_model_cannot_be_had(project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    (tmp_path / "tokenizer.json").write_text("{}")
    project.cli("config", "set", "model_dir", tmp_path)
    project.say(RULE)
    assert "SHA-256" in project.cli("run", "--once", status=1).stderr
    assert project.turns() == {"seen": 1, "pending": 1, "decided": 0, "failed": 0}
