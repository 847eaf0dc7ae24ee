import contextlib
import socket
import subprocess
import sys

import pytest

from jevwatch import home
from jevwatch.assist import relay, server
from tests.assist.support import ABOUT_MONEY, MONEY, recalled


@contextlib.contextmanager
def silent_daemon():
    with socket.socket(socket.AF_UNIX) as listener:
        with contextlib.chdir(home.state_dir()):
            listener.bind("daemon.sock")
        listener.listen()
        yield


def test_each_session_is_told_once_that_the_daemon_is_down(project):
    assert project.hook("SessionStart") == {"systemMessage": relay.DOWN}
    assert project.hook("UserPromptSubmit", prompt="hello") == {}
    assert project.hook("UserPromptSubmit", prompt="hello", session_id="other") == {"systemMessage": relay.DOWN}


def test_a_session_that_began_without_the_daemon_gets_the_always_on_lines_with_its_next_prompt(project):
    project.cli("add", "--always", "constraint", MONEY)
    project.hook("SessionStart")
    with server.listening():
        assert MONEY in recalled(project, "thanks")
        assert recalled(project, "thanks") == ""


def test_a_second_outage_is_told_again(project):
    project.hook("SessionStart")
    with server.listening():
        assert project.hook("SessionStart") == {}
    assert project.hook("SessionStart") == {"systemMessage": relay.DOWN}


def test_a_socket_left_by_a_crash_counts_as_down(project):
    with silent_daemon():
        pass
    assert project.hook("SessionStart") == {"systemMessage": relay.DOWN}


def test_a_daemon_that_does_not_answer_is_told_of_once_and_recall_comes_back(project):
    project.add("constraint", MONEY)
    with silent_daemon():
        assert project.hook("UserPromptSubmit", prompt="hello") == {"systemMessage": relay.SLOW}
        assert project.hook("UserPromptSubmit", prompt="hello") == {}
    with server.listening():
        assert MONEY in recalled(project, ABOUT_MONEY)


@pytest.mark.parametrize("payload", [b"", b"\xff{", b"[]", b'{"cwd": 1, "hook_event_name": []}', b"[" * 5000])
def test_a_payload_that_is_not_understood_gets_no_output(served, payload):
    command = [sys.executable, "-I", "-S", relay.__file__, home.state_dir(), "claude"]
    done = subprocess.run(command, input=payload, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize("arguments", [[], ["missing", "claude"]])
def test_the_relay_exits_0_however_it_is_called(project, arguments):
    done = subprocess.run([sys.executable, "-I", "-S", relay.__file__, *arguments], input=b"{}", capture_output=True)
    assert (done.returncode, done.stdout) == (0, b"")


def test_a_broken_config_is_reported_and_blocks_nothing(served):
    (home.config_dir() / "config.toml").write_text("engine = ")
    output = served.hook("UserPromptSubmit", prompt="hello")
    assert list(output) == ["systemMessage"] and "config.toml" in output["systemMessage"]
