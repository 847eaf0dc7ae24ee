"""The units, and the service commands against recording stand-ins."""

import json
import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from jevwatch import home
from jevwatch.assist import ping
from jevwatch.process import logging
from jevwatch.service import manager
from tests.support import wait_for

TOP = Path(__file__).parents[2]
ODD = """my "odd" 100% $HOME's \\ café & <co>"""
both = pytest.mark.parametrize("name", ["systemd", "launchd"])
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd-analyze is not installed")


def printed(project, name):
    return project.cli("service", "install", "--print", "--manager", name).stdout


def verify(unit, tmp_path):
    environment = {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path), "PATH": os.environ["PATH"]}
    done = subprocess.run(
        ["systemd-analyze", "--user", "verify", unit], env=environment, capture_output=True, text=True
    )
    assert (done.returncode, [line for line in done.stderr.splitlines() if "jevwatch" in line]) == (0, [])


@needs_systemd
def test_the_shipped_unit_passes_verify(tmp_path):
    verify(TOP / "systemd/jevwatch.service", tmp_path)


@needs_systemd
@pytest.mark.parametrize("folder", ["plain", "with spaces 100%", ODD])
def test_the_filled_unit_passes_verify_wherever_python_is(project, monkeypatch, tmp_path, folder):
    (tmp_path / folder).mkdir()
    (python := tmp_path / folder / "python").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / ODD))
    (unit := tmp_path / "jevwatch.service").write_text(printed(project, "systemd"))
    verify(unit, tmp_path)


def test_the_agent_restarts_on_failure_at_low_priority(project):
    agent = plistlib.loads(printed(project, "launchd").encode())
    assert agent["ProgramArguments"] == [sys.executable, "-P", "-m", "jevwatch", "run"]
    assert agent["KeepAlive"] == {"SuccessfulExit": False}
    assert agent["Nice"] > 0
    assert agent["Label"] == manager("launchd").path.stem


@both
def test_printing_changes_nothing(project, managers, name):
    assert printed(project, name)
    assert (manager(name).is_installed(), managers.changes()) == (False, [])


@both
def test_folders_are_carried_as_they_are_and_keys_are_not(project, monkeypatch, scratch_home, name):
    monkeypatch.setenv("CODEX_HOME", str(scratch_home / ODD))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", "relative")
    monkeypatch.setenv("TYPESAFE_API_KEY", "a-secret")
    monkeypatch.setenv("TYPESAFE_BASE_URL", "http://gateway.test/v1")
    monkeypatch.setenv("OPENAI_BASE_URL", "https://dev:a-secret@gateway.test")
    monkeypatch.setenv("PATH", f".:{os.environ['PATH']}")
    project.cli("service", "install", "--manager", name)
    carried = manager(name).installed_environment()
    assert carried["CODEX_HOME"] == str(scratch_home / ODD)
    assert carried["CLAUDE_CONFIG_DIR"] == str(project.root / "relative")
    assert carried["JEVWATCH_HOME"] == str(home.state_dir())
    assert carried["TYPESAFE_BASE_URL"] == "http://gateway.test/v1"
    assert "." not in carried["PATH"].split(":")
    assert "a-secret" not in manager(name).path.read_text()


def test_a_client_behind_a_passing_link_stays_on_the_path(project, monkeypatch, tmp_path):
    (tmp_path / "node-22").mkdir()
    (tmp_path / "node-22/codex").touch(0o755)
    (tmp_path / "this-shell").symlink_to(tmp_path / "node-22")
    monkeypatch.setenv("PATH", f"{tmp_path}/this-shell:{os.environ['PATH']}")
    assert f"{tmp_path.resolve()}/node-22" in printed(project, "systemd")


def test_a_line_break_cannot_add_to_the_unit(project, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", "/codex\nUser=root")
    assert "unprintable" in project.cli("service", "install", "--print", status=1).stderr


def test_the_units_command_and_environment_start_this_daemon(project, scratch_home):
    project.cli("service", "install", "--manager", "systemd")
    unit = manager("systemd")
    command = shlex.split(unit.path.read_text().partition("\nExecStart=")[2].splitlines()[0])
    with subprocess.Popen(command, env=unit.installed_environment() | {"HOME": str(scratch_home)}, cwd="/") as daemon:
        try:
            assert wait_for(ping.ask).pid == daemon.pid
        finally:
            daemon.terminate()
    assert daemon.returncode == 0


def test_systemd_is_driven_as_the_user(project, managers, capfd):
    for verb in ("install", "stop", "start", "logs", "uninstall"):
        project.cli("service", verb, "--manager", "systemd")
    assert [
        call.removeprefix("systemctl --user ").removesuffix(" jevwatch.service") for call in managers.changes()
    ] == [
        *("daemon-reload", "enable", "restart", "stop", "start"),
        "journalctl --user-unit=jevwatch.service --no-pager --lines=50",
        *("disable --now", "daemon-reload"),
    ]
    assert "A line of the journal." in capfd.readouterr().out


def test_launchd_lets_go_of_the_old_job_before_it_loads_the_new(project, managers, capfd):
    home.log_file().write_text("first\nlast\n")
    for words in ("install", "install", "start", "stop", "stop", "start", "logs -n 1", "uninstall"):
        project.cli("service", *words.split(), "--manager", "launchd")
    verbs = "enable bootstrap bootout enable bootstrap kickstart bootout bootstrap bootout"
    assert [call.split()[1] for call in managers.changes()] == verbs.split()
    assert capfd.readouterr().out == "last\n"


@both
def test_status_follows_the_service(project, name):
    def state(status):
        found = json.loads(project.cli("service", "status", "--json", "--manager", name, status=status).stdout)
        return found["installed"], found["active"]

    assert state(3) == (False, False)
    assert "service install" in project.cli("service", "start", "--manager", name, status=1).stderr
    for verb, status, expected in (("install", 0, (1, 1)), ("stop", 3, (1, 0)), ("uninstall", 3, (0, 0))):
        project.cli("service", verb, "--manager", name)
        assert state(status) == expected


@both
def test_without_a_manager_it_says_what_to_do(project, managers, name):
    managers.refuse()
    assert "nohup jevwatch run" in project.cli("service", "install", "--manager", name, status=1).stderr
    assert not manager(name).is_installed()


@both
def test_the_unit_is_removed_even_with_no_manager_running(project, managers, name):
    project.cli("service", "install", "--manager", name)
    managers.refuse()
    project.cli("service", "uninstall", "--manager", name)
    assert not manager(name).is_installed()


def test_a_managers_refusal_is_passed_on(project, managers):
    managers.refuse("enable")
    assert "It was refused." in project.cli("service", "install", status=1).stderr


def test_the_log_file_stays_bounded_while_it_is_held_open(project):
    script = (
        "import structlog; from jevwatch.process import logging; logging.configure()\n"
        "for number in range(400): structlog.get_logger().info('x' * 10_000, number=number)"
    )
    with home.log_file().open("ab") as log:
        subprocess.run([sys.executable, "-c", script], stderr=log, check=True)
    assert sum(path.stat().st_size for path in home.state_dir().glob("daemon.log*")) < 2.1 * logging.LARGEST_LOG
    assert home.log_file().read_text().endswith("number=399\n")
