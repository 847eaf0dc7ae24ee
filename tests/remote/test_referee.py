"""Jev on the close calls of the gate, the security audit and the guard."""

import math
import threading

import pytest

from jevwatch.assist import gate, referee
from jevwatch.assist.guard import judging
from jevwatch.config import user
from tests.remote.fakes import Canned, Meaning

RULE = "Never restart the billing worker during office hours."
COMMAND = "systemctl kill billing-worker"


@pytest.fixture(autouse=True)
def close_calls(project, use, monkeypatch):
    use("jev")
    user.set_value("jev.checks", True)
    monkeypatch.setattr(referee, "_rulings", {})
    monkeypatch.setattr(referee, "_failed_at", -math.inf)
    monkeypatch.setattr(gate, "_planted", lambda text: 0.4)
    monkeypatch.setattr(
        judging.Judging, "findings", property(lambda self: [judging.Finding(self._shelf.lines[0], 0.4, COMMAND)])
    )
    with project.file.open("a") as file:
        file.write(f"- [constraint] {RULE}  <!-- id:abc123 ts:2026-01-01T00:00:00.000Z conf:1.00 always:1 -->\n")


def guard(project):
    return project.answer("PreToolUse", tool_name="Bash", tool_input={"command": COMMAND})


@pytest.mark.parametrize("p", [0.05, 0.95])
def test_jev_settles_the_gate_and_the_audit(project, fake, p):
    fake.meanings[RULE] = Meaning(p=p)
    project.cli("audit", "--security", status=int(p > 0.5))
    referee._rulings.clear()
    assert (RULE in project.answer("SessionStart")) == (p < 0.5) and len(fake.requests) == 1


@pytest.mark.parametrize("p", [0.05, 0.95])
def test_jev_settles_the_guard(project, fake, p):
    fake.meanings[COMMAND] = Meaning(p=p)
    assert ('"ask"' in guard(project)) == (p > 0.5)


def test_the_local_verdict_stands_when_jev_is_too_slow(project, fake):
    fake.meanings[RULE] = Meaning()
    fake.on_request = (released := threading.Event()).wait
    assert RULE in project.answer("SessionStart")
    released.set()
    for thread in threading.enumerate():
        if thread.name == "referee":
            thread.join()
    assert RULE not in project.answer("SessionStart")


def test_an_agent_cannot_redirect_the_engine_unasked(project):
    command = "jevwatch config set jev.base_url http://localhost:9"
    assert "where chat text is sent" in project.answer("PreToolUse", tool_name="Bash", tool_input={"command": command})


def test_an_outage_is_not_asked_again_by_each_hook(project, fake):
    fake.canned.append(Canned(503, when="questions"))
    assert guard(project) == guard(project) == "{}" and len(fake.requests) == 1


@pytest.mark.parametrize(
    "change", [("config", "set", "jev.checks", "false"), ("config", "set", "cap.calls", "0"), ("pause",)]
)
def test_no_command_is_sent_unasked_over_the_cap_or_while_paused(project, fake, change):
    project.cli(*change)
    assert guard(project) == "{}" and not fake.requests
