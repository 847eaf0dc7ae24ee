import pytest

from jevwatch import home
from jevwatch.assist.library import Library
from jevwatch.assist.mcp.tools import Tools
from jevwatch.engine.protocol import Fact, Judgement
from jevwatch.notebook import custody
from jevwatch.store import inbox
from tests.support import Project

TASTE = "Commit messages are written in British English, with no emoji."
RULE = "Never run git push --force."


def add_personal(project, kind="preference", text=TASTE, *options):
    return project.cli("add", "--personal", *options, kind, text).stdout.split()[0]


def personal_file():
    return home.config_dir() / "personal.md"


@pytest.fixture
def other(project, scratch_home):
    other = Project.create(scratch_home / "blog")
    other.cli("enable", "--no-hooks")
    return other


def test_a_personal_line_is_scrubbed_and_kept_in_an_owner_only_file(project):
    before = project.file.read_bytes()
    add_personal(project, text="My sandbox uses DB_PASSWORD=hunter2hunter2 locally.")
    personal_file().chmod(0o644)
    add_personal(project)
    assert personal_file().stat().st_mode & 0o777 == 0o600
    assert TASTE in personal_file().read_text() and "hunter2" not in personal_file().read_text()
    assert project.file.read_bytes() == before


def test_the_commands_reach_a_personal_line_from_any_project(project, other):
    line_id = add_personal(project)
    other.add("decision", "Posts are stored as Markdown files.")
    assert [row["personal"] for row in other.json("list")] == [False, True]
    assert other.json("search", "British English")[0]["id"] == line_id
    other.cli("always", line_id)
    assert project.cli("list", "--personal").stdout == f"{line_id}  [preference] {TASTE}  (personal, always on)\n"
    other.cli("forget", line_id)
    assert project.texts() == []
    assert line_id not in other.file.read_text()


def test_it_is_recalled_at_once_in_every_enabled_project_and_no_other(project, other, scratch_home):
    library = Library()
    assert TASTE not in other.answer("SessionStart", library)
    add_personal(project, "preference", TASTE, "--always")
    assert TASTE in other.answer("SessionStart", library)
    assert TASTE in other.answer("UserPromptSubmit", library, prompt="Write the commit message for this change")
    assert Project.create(scratch_home / "off").answer("SessionStart", library) == "{}"


def test_a_personal_rule_is_guarded_in_every_project(project, other):
    line_id = add_personal(project, "constraint", RULE)
    call = {"tool_name": "Bash", "tool_input": {"command": "git push --force origin main"}}
    assert line_id in other.answer("PreToolUse", Library(), **call)
    assert "needs a terminal" in other.cli("forget", line_id, status=1).output


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("reply", TASTE),
        ("reply", f"As your notes say: {TASTE} I will keep to that in the release scripts."),
        ("previous", "Use British English and leave emoji out of commit messages."),
        ("user", TASTE.lower()),
    ],
)
def test_an_echo_reaches_neither_the_file_nor_the_inbox(project, engine, decide_all, source, text):
    add_personal(project)
    facts = [Fact("architecture", text, 1, source), Fact("decision", "Prices are stored in pence.", 1, "user")]
    engine.judge = lambda turn, existing: Judgement(1, facts, "scripted")
    project.say("Go on, then.")
    decide_all()
    assert [memory.text for memory in project.notebook.memories()] == ["Prices are stored in pence."]
    assert not inbox.count(project.notebook.db, project.root)


def test_an_agent_cannot_add_one_by_mcp_even_after_it_is_forgotten(project):
    project.cli("forget", line_id := add_personal(project))
    assert Tools(project.root).add(TASTE, "preference")["duplicate_of"] == line_id
    assert "British" not in project.file.read_text()


def test_a_line_moved_before_any_commit_leaves_no_trace_and_is_not_missed(project, other):
    before = project.add("decision", "Prices are stored in pence.") and project.file.read_bytes()
    project.commit()
    line_id = project.add("preference", TASTE)
    project.git("add", "-A")
    assert "git add JEVMEM.md" in project.cli("move", line_id, "--personal").stdout
    assert project.file.read_bytes() == before
    assert other.texts() == [TASTE]
    assert custody.settle(project.notebook) == []
    assert "already personal" in project.cli("move", line_id, "--personal").stdout


def test_a_committed_line_is_retired_and_its_id_then_means_the_personal_one(project):
    line_id, rule_id = project.add("preference", TASTE), project.add("constraint", RULE)
    project.commit()
    assert "stays in git" in project.cli("move", line_id, "--personal").stdout
    assert f"[retired] {TASTE}" in project.file.read_text()
    assert "needs a terminal" in project.cli("move", rule_id, "--personal", status=1).output
    project.cli("forget", line_id)
    assert project.texts() == [RULE]


def test_moving_a_line_does_not_vouch_for_it(project):
    project.file.write_text(f"- [preference] {TASTE}\n")
    project.cli("move", project.json("list")[0]["id"], "--personal")
    assert [(line.is_personal, line.is_vouched_for) for line in Library().shelf(project.notebook).lines] == [
        (True, False)
    ]


def test_a_damaged_personal_file_is_reported_and_left_alone(project):
    project.add("decision", "Prices are stored in pence.")
    personal_file().write_bytes(damaged := TASTE.encode("utf-16"))
    assert "Save it as UTF-8" in project.cli("list").stderr
    assert len(Library().shelf(project.notebook).lines) == 1
    assert "Save it as UTF-8" in project.cli("add", "--personal", "todo", "Tidy up.", status=1).output
    assert personal_file().read_bytes() == damaged
