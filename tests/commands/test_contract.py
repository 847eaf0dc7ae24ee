import json
import os
import subprocess
import sys

import pytest

from jevwatch import home
from jevwatch.config import user
from jevwatch.memory.document import Document
from tests.support import Project


def test_the_demo_shows_several_kinds_and_a_superseded_line_and_leaves_no_state(tmp_path):
    kinds = [memory.kind for memory in Document(Project(tmp_path).cli("demo").stdout_bytes).memories]
    assert len(set(kinds)) >= 4
    assert kinds.count("superseded") == 1
    assert not home.state_dir().exists()


def test_enable_is_safe_to_repeat_and_disable_leaves_the_file_and_its_attribute(project):
    before = user.path().read_bytes()
    project.cli("enable", "--no-hooks")
    assert user.path().read_bytes() == before
    project.cli("disable")
    assert user.load().projects == {}
    assert sorted(os.listdir(project.root)) == [".git", ".gitattributes", "JEVMEM.md"]
    assert project.git("check-attr", "merge", "JEVMEM.md").split()[-1] == "union"


def test_run_with_no_project_says_what_to_do(tmp_path):
    assert "jevwatch enable" in Project(tmp_path).cli("run", "--once").stderr


def test_add_forget_and_list(project):
    line_id = project.add("TODO", "[todo] Paint\nthe   gangway.")
    assert project.add("todo", "paint the gangway") == line_id
    project.cli("forget", line_id)
    assert project.json("list") == []
    (row,) = project.json("list", "--all")
    assert (row["id"], row["kind"], row["text"], row["live"]) == (line_id, "retired", "Paint the gangway.", False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "todo", " "], "empty"),
        (["add", "todo", "word " * 70], "limit is 300"),
        (["forget", "nosuch"], "nosuch"),
        (["run", "--since", "lately"], "not a time"),
        (["config", "set", "engine", "magic"], "one of local"),
        (["config", "set", "thresholds.save", "7"], "from 0 to 1"),
        (["config", "set", "colour", "red"], "no setting"),
    ],
)
def test_bad_input_is_refused_with_its_cause(project, arguments, cause):
    assert cause in project.cli(*arguments, status=1).stderr


def test_forgetting_a_rule_needs_a_terminal(project):
    assert "needs a terminal" in project.cli("forget", project.add("constraint", "No floats."), status=1).stderr
    assert project.texts() == ["No floats."]


def test_config_set_keeps_comments_and_opt_ins(project):
    user.path().write_text("# mine\n" + user.path().read_text())
    project.cli("config", "set", "guard.mode", "Block")
    project.cli("config", "set", "keep_days", "7")
    assert project.cli("config", "get", "guard.mode").stdout == "block\n"
    assert user.load().settings["keep_days"] == 7
    assert "# mine" in user.path().read_text()
    assert project.root in user.load().projects


def test_turns_prints_unscrubbed_turns_and_stores_nothing(project):
    log = project.say("mail ada@example.com", "Sent.", ts="2026-05-01T10:00:00.000Z")
    (row,) = project.json("turns", log)
    assert row | {"id": ""} == {
        "tool": "claude",
        "session": "session",
        "id": "",
        "ts": "2026-05-01T10:00:00.000Z",
        "cwd": str(project.root),
        "user": "mail ada@example.com",
        "assistant": "Sent.",
    }
    assert project.turns()["seen"] == 0


def test_decide_answers_every_line_even_a_bad_one(project):
    rows = project.json("decide", stdin='{"user": 5}\nnonsense\n' + json.dumps({"user": "thanks"}), status=1)
    assert ["error" in row for row in rows] == [True, True, False]


@pytest.mark.parametrize("command", ["--help", "list", "status"])
def test_quick_commands_load_nothing_heavy(project, command):
    project.turns()  # Making the database takes a lock.
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "jevwatch", command], capture_output=True, text=True, check=True
    )
    imported = {row.rpartition("|")[2].strip() for row in done.stderr.splitlines()}
    assert "click" in imported
    assert not imported & {"numpy", "rich", "httpx", "structlog", "filelock", "tomlkit", "onnxruntime"}
