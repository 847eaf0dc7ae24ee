"""With real git. The teammate has a plain clone: no config, no hook and none of our state."""

import re

import pytest

from jevwatch.memory.document import Document
from tests.support import Project

JOINS = {"merge": ["--no-rebase", "--no-edit"], "rebase": ["--rebase"], "squash": ["--no-rebase", "--squash"]}


def live(project):
    """By the file alone."""
    return sorted(memory.text for memory in Document(project.file.read_bytes()).memories if memory.live)


def supersede(project, line_id, text):
    project.notebook.add_typed("decision", text, replaces=line_id)


@pytest.fixture
def teammate(project, ids, scratch_home):
    project.git("clone", "-q", ".", str(scratch_home / "teammate"))
    return Project(scratch_home / "teammate")


@pytest.mark.parametrize("join", JOINS.values(), ids=JOINS)
def test_two_people_add_supersede_and_forget_without_a_conflict(project, teammate, ids, join, monkeypatch, tmp_path):
    project.add("todo", "Add Gaelic names.")
    project.commit()
    supersede(project, ids["cache"], "Timetables are read from the database.")
    project.cli("forget", ids["map"])
    project.commit()

    monkeypatch.setenv("JEVWATCH_HOME", str(tmp_path))
    teammate.cli("forget", ids["tabs"])
    teammate.cli("always", ids["map"])
    mistake = teammate.add("todo", "Paint the gangway.")
    teammate.commit()
    supersede(teammate, mistake, "Replace the gangway.")
    teammate.cli("forget", ids["cache"])
    teammate.commit()
    teammate.git("pull", "-q", *join)

    wanted = ["Add Gaelic names.", "Replace the gangway.", "Timetables are read from the database."]
    assert live(teammate) == wanted
    teammate.add("todo", "Wax the deck.")
    written = re.findall(r"<!-- id:(\w+)", teammate.file.read_text())
    assert len(written) == len(set(written)) == 8
    assert live(teammate) == [*wanted, "Wax the deck."]


def test_two_replacements_for_one_line_both_stay(project, teammate, ids):
    for person, text in ((project, "Indent with two spaces."), (teammate, "Indent with four spaces.")):
        supersede(person, ids["tabs"], text)
        person.commit()
    teammate.git("pull", "-q", *JOINS["merge"])
    assert [text for text in live(teammate) if "Indent" in text] == [
        "Indent with four spaces.",
        "Indent with two spaces.",
    ]


@pytest.mark.parametrize("join", JOINS.values(), ids=JOINS)
def test_a_line_forgotten_by_one_and_reworded_by_the_other_stays_dead(project, teammate, ids, join):
    project.cli("forget", ids["map"])
    project.commit()
    teammate.file.write_text(teammate.file.read_text().replace("the map", "the harbour map").rstrip())
    teammate.commit()
    teammate.git("pull", "-q", *join)
    assert live(teammate) == ["Indent with tabs.", "Timetables are cached in Valkey."]


def test_a_checkout_with_crlf_merges_too(project, teammate, ids):
    teammate.git("config", "core.autocrlf", "true")
    teammate.file.unlink()
    teammate.git("checkout", ".")
    for person, line in ((project, "map"), (teammate, "tabs")):
        person.cli("forget", ids[line])
        person.commit()
    teammate.git("pull", "-q", *JOINS["rebase"])
    assert live(teammate) == ["Timetables are cached in Valkey."]


def test_two_people_who_each_enable_end_with_one_file(scratch_home):
    first = Project.create(scratch_home / "first")
    first.git("clone", "-q", ".", "../second")
    for person in (first, second := Project(scratch_home / "second")):
        person.cli("enable", "--no-hooks")
        person.add("todo", f"Ask the {person.root.name} mate.")
        person.commit()
    second.git("pull", "-q", *JOINS["merge"])
    assert second.file.read_text().count("# JEVMEM.md") == 1
    assert sorted(second.texts()) == ["Ask the first mate.", "Ask the second mate."]


def test_a_line_said_on_two_branches_is_one_line_after_the_merge(project, ids, decide_all):
    for branch in ("one", "two"):
        project.git("switch", "-qc", branch, "main")
        project.say("decision: Prices are stored in pence.")
        decide_all()
        project.add("todo", f"Finish branch {branch}.")
        project.commit()
    project.git("merge", "-q", "--no-edit", "one")
    assert live(project).count("Prices are stored in pence.") == 1


def test_a_branch_switch_and_a_replay_neither_repeat_a_line_nor_revive_one(project, ids, decide_all):
    project.git("switch", "-qc", "feature")
    project.say("decision: Prices are stored in pence.")
    decide_all()
    project.cli("forget", ids["map"])
    project.commit()
    for branch, more in (("main", []), ("feature", ["Prices are stored in pence."]), ("main", [])):
        project.git("switch", "-q", branch)
        decide_all("")
        assert project.texts() == ["Timetables are cached in Valkey.", "Indent with tabs.", *more]
        assert project.git("status", "--porcelain") == ""
