"""Nothing is sent or spent that the user did not choose."""

import pytest

from jevwatch import clock
from jevwatch.cli import consent
from jevwatch.config import keys, user
from tests.remote.fakes import KEY, Meaning
from tests.remote.support import POSTGRES, decide, hold, status


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(consent, "at_terminal", lambda: True)


@pytest.fixture
def history(project, use, fake, plain_filter):
    use("jev")
    fake.meanings[POSTGRES] = Meaning()
    project.say(POSTGRES, ts=clock.when("3d"))


def test_neither_a_key_nor_a_repository_turns_an_engine_on(project, fake, monkeypatch, plain_filter):
    monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
    monkeypatch.setenv("TYPESAFE_BASE_URL", fake.url)
    (project.root / "jevwatch.toml").write_text(f'engine = "jev"\nwriter = "llm"\nllm.base_url = "{fake.url}"\n')
    project.cli("key", stdin=KEY)
    decide(project, POSTGRES)
    assert not fake.requests
    assert fake.url.removeprefix("http://") in project.cli("config", "set", "engine", "jev").stderr
    decide(project, POSTGRES)
    assert len(fake.requests) == 1


def test_switching_the_engine_off_stops_the_batch_in_hand(project, fake, use, plain_filter):
    use("jev")
    fake.on_request = lambda: user.set_value("engine", "local")
    for number in range(5):
        project.say(f"Question {number}?")
    project.cli("run", "--once")
    assert len(fake.requests) == 1 and project.turns()["decided"] == 5


def test_a_key_is_stored_unseen_for_its_owner_and_ends_the_hold(project, use, plain_filter):
    use("jev")
    project.cli("key", "--remove")
    project.say(POSTGRES)
    project.cli("run", "--once")
    assert "jevwatch key jev" in hold().reason
    assert KEY not in project.cli("key", stdin=f"\ufeff{KEY}\r\n").output + project.cli("config", "list").output
    assert keys.path("jev").stat().st_mode & 0o777 == 0o600
    project.cli("run", "--once")
    assert project.turns()["decided"] == 1


@pytest.mark.parametrize("typed", ["", "two words", "clé"])
def test_a_key_that_cannot_be_one_leaves_the_old_one(project, typed):
    project.cli("key", stdin=KEY)
    project.cli("key", stdin=typed, status=1)
    assert keys.find("jev", "").secret == KEY


def test_a_key_given_as_an_argument_is_refused_and_not_repeated(project):
    assert KEY not in project.cli("key", KEY, status=2).output


@pytest.mark.parametrize(
    "line", [f"TYPESAFE_API_KEY={KEY} # mine", f'export TYPESAFE_API_KEY = "{KEY}"', f"TYPESAFE_API_KEY='{KEY}'"]
)
def test_jevmems_file_gives_its_key_and_nothing_else(project, use, fake, scratch_home, plain_filter, line):
    use("jev")
    keys.path("jev").unlink()
    (scratch_home / ".jevmem").mkdir()
    rows = ["TYPESAFE_API_KEY=old", line, "TYPESAFE_API_KEY=a$B", "TYPESAFE_DEFAULT_MODEL=other"]
    (scratch_home / ".jevmem/env").write_bytes("\r\n".join(rows).encode("utf-8-sig"))
    decide(project, POSTGRES)
    assert fake.requests[0]["model"] == "jev-latest"


@pytest.mark.parametrize("address", ["localhost:11434", "ftp://localhost", "http://me:key@localhost"])
def test_a_bad_address_is_refused(project, address):
    project.cli("config", "set", "llm.base_url", address, status=1)


@pytest.mark.parametrize("mode", ["--once", "--dry-run"])
def test_a_replay_without_a_terminal_spends_only_with_yes(project, fake, history, mode):
    said = project.cli("run", "--replay", mode, status=1).stderr
    assert "1 turn(s)" in said and "$0.01" in said and "--yes" in said
    assert not fake.requests and project.turns()["seen"] == 0
    project.cli("run", "--replay", mode, "--yes")
    assert len(fake.requests) == 1


def test_a_replay_at_a_terminal_asks_and_the_default_is_no(project, history, terminal):
    project.cli("run", "--replay", "--once", stdin="\n", status=1)
    assert project.turns()["seen"] == 0
    project.cli("run", "--replay", "--once", stdin="y\n")
    assert project.texts() == [POSTGRES]
    assert "Go ahead" not in project.cli("run", "--replay", "--once").output


@pytest.mark.parametrize(("typed", "engine"), [("\n", "local"), ("y\n", "agent")])
def test_enable_offers_the_agent_once(project, bin_folder, terminal, typed, engine):
    assert "plan" not in project.cli("enable", "--no-hooks").stdout
    (bin_folder / "codex").touch(0o755)
    assert "uses up your plan" in project.cli("enable", "--no-hooks", stdin=typed).stdout
    assert status(project)["engine"] == engine
    assert "uses up" not in project.cli("enable", "--no-hooks").stdout
