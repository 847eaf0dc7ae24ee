from tests.correct.support import Keyboard, labels, line_id


def test_a_forgotten_line_comes_back_under_a_new_id(project, take):
    turn = take("decision: Use Postgres.")
    old = line_id(project, "Use Postgres.")
    project.cli("always", old)
    project.cli("wrong", old)
    assert project.json("restore") == [{"id": old, "kind": "decision", "text": "Use Postgres.", "state": "forgotten"}]
    project.cli("restore", old)
    (row,) = project.json("list")
    assert row["id"] != old and (row["kind"], row["always"]) == ("decision", True)
    assert project.json("restore") == [] and labels(project, turn) == []
    assert "live already" in project.cli("restore", old, status=1).stderr


def test_restoring_a_line_does_not_vouch_for_it(project):
    with project.file.open("a") as file:
        file.write("- [retired] Use Redis.  <!-- id:abc123 ts:2026-01-01T00:00:00.000Z was:decision -->\n")
    project.cli("restore", "abc123")
    assert project.json("why", line_id(project, "Use Redis."))[0]["line"]["origin"] == "file"


def test_a_line_that_git_wiped_comes_back_as_it_was(project, take):
    project.commit()
    take("decision: Use Postgres.")
    before = project.json("list")
    project.git("reset", "--hard")
    assert "vanished" in project.cli("restore").stdout
    project.cli("restore", before[0]["id"])
    assert project.json("list") == before and project.json("restore") == []


def test_a_restored_line_replaces_again_and_for_a_rule_needs_a_terminal(project, take):
    take("constraint: Never use ORMs.")
    project.commit()
    take("decision: Never use ORMs. => Use Prisma.")
    line = line_id(project, "Use Prisma.")
    project.git("reset", "--hard")
    assert "needs a terminal" in project.cli("restore", line, status=1).stderr
    project.cli("restore", line, stdin=Keyboard("y\n"))
    assert project.texts() == ["Use Prisma."]


def test_a_line_of_a_removed_worktree_comes_back_here(project, take, scratch_home):
    project.commit()
    project.git("worktree", "add", "-q", str(worktree := scratch_home / "feature"))
    take("decision: Use Redis.", cwd=worktree)
    project.git("worktree", "remove", "--force", str(worktree))
    project.cli("restore", project.json("restore")[0]["id"])
    assert project.texts() == ["Use Redis."]


def test_a_dismissed_line_is_reported_no_more(project, take):
    project.commit()
    take("decision: Use Postgres.")
    line = line_id(project, "Use Postgres.")
    assert "has not vanished" in project.cli("restore", "--dismiss", line, status=1).stderr
    project.git("reset", "--hard")
    project.cli("restore", "--dismiss", line)
    assert project.json("restore") == [] and project.json("status")[0]["project"]["vanished"] == []


def test_a_superseded_line_comes_back_beside_its_heir(project, take):
    take("decision: Use MySQL.")
    old = line_id(project, "Use MySQL.")
    take("decision: Use MySQL. => Use Postgres.")
    assert "live too" in project.cli("restore", old).stdout
    assert project.texts() == ["Use Postgres.", "Use MySQL."]


def test_a_personal_line_never_comes_back_into_the_projects_file(project):
    line = project.add("preference", "Answer briefly.")
    project.cli("move", line, "--personal")
    project.cli("restore", line, status=1)
    project.cli("forget", line)
    project.cli("restore", line)
    assert [row["personal"] for row in project.json("list")] == [True]
    assert "briefly" not in project.file.read_text()
