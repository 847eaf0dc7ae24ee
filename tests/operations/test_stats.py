"""stats and log."""

import pytest

from jevwatch import clock
from tests.support import Project


@pytest.fixture
def used(project, decide_all):
    project.say("decision: Use Postgres 16.", ts=clock.when("10d"))
    project.say("constraint: Never log emails.", ts=clock.when("2h"))
    project.say("Thanks \x1b[31m\nagain", ts=clock.when("1h"))
    decide_all("")
    project.answer("UserPromptSubmit", prompt="Hello")
    return project


def test_stats_count_turns_saves_and_recalls(used):
    (stats,) = used.json("stats")
    assert stats["turns"] == {"seen": 3, "pending": 0, "decided": 3, "failed": 0}
    assert stats["actions"] == {"save": 2, "review": 0, "skip": 1}
    assert stats["kinds"] == {"decision": 1, "constraint": 1}
    assert (sum(stats["days"].values()), stats["prompts"]) == (3, 1)
    assert None not in (*stats["decide_ms"].values(), *stats["recall_ms"].values())
    assert used.json("stats", "--since", "1d")[0]["kinds"] == {"constraint": 1}
    assert "2 save" in used.cli("stats").stdout


def test_the_guards_verdicts_are_counted_and_logged(project):
    project.answer("PreToolUse", tool_name="Bash", tool_input={"command": "jevwatch disable"})
    assert project.json("stats")[0]["guard"] == {"ask": 1}
    assert "jevwatch disable" in project.cli("log").stdout


def test_the_logs_ids_are_those_that_why_takes(used):
    for entry in used.json("log", "--only", "turn", "--only", "line"):
        assert entry["text"].split()[0] in used.cli("why", entry["id"]).stdout


def test_another_project_sees_none_of_it_unless_it_asks_for_all(used, scratch_home):
    other = Project.create(scratch_home / "other")
    assert "0 seen" in other.cli("stats").stdout
    assert other.json("log") == []
    assert other.json("stats", "--all")[0]["turns"]["seen"] == 3


def test_the_log_tells_turns_lines_and_recalls_in_order(used):
    assert [entry["what"] for entry in used.json("log")] == ["turn"] * 3 + ["line"] * 2 + ["recall"]
    assert [entry["outcome"] for entry in used.json("log", "--only", "turn", "-n", "2")] == ["save", "skip"]
    assert len(used.json("log", "--since", "1d")) == 5
    assert "Thanks again" in " ".join(used.cli("log").stdout.split())
