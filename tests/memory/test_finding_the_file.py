import shutil

import pytest

from tests.support import Project

RULE = "constraint: Never log emails."


def test_a_subfolder_and_a_symlinked_path_find_the_projects_file(project, scratch_home, decide_all):
    (project.root / "api/src").mkdir(parents=True)
    (scratch_home / "link").symlink_to(project.root)
    project.say(RULE, cwd=project.root / "api/src")
    project.say("todo: Paint it.", cwd=scratch_home / "link/api")
    decide_all()
    assert project.texts() == ["Never log emails.", "Paint it."]


@pytest.fixture
def worktree(project, scratch_home):
    project.commit()
    project.git("worktree", "add", "-q", str(scratch_home / "hotfix"))
    return Project((scratch_home / "hotfix").resolve())


def test_a_turn_goes_to_the_worktree_that_it_was_typed_in(project, worktree, decide_all):
    worktree.say(RULE)
    decide_all()
    assert (project.texts(), worktree.texts()) == ([], ["Never log emails."])


def test_a_removed_worktrees_turn_goes_to_the_main_checkout(project, worktree, decide_all):
    decide_all()
    worktree.say(RULE)
    project.git("worktree", "remove", str(worktree.root))
    decide_all()
    assert project.texts() == ["Never log emails."]


def test_a_private_project_has_one_file_and_git_does_not_see_it(scratch_home, decide_all):
    project = Project.create(scratch_home / "quiet")
    project.cli("enable", "--private", "--no-hooks")
    project.git("worktree", "add", "-q", str(scratch_home / "side"))
    project.say(RULE, cwd=scratch_home / "side")
    decide_all()
    assert "Never log emails." in project.file.read_text()
    assert project.git("status", "--short") == ""


def test_a_folder_without_git_works(project, decide_all):
    shutil.rmtree(project.root / ".git")
    project.say(RULE, cwd=project.root / "deep/gone")
    decide_all()
    assert project.texts() == ["Never log emails."]


def test_a_repository_inside_an_enabled_one_is_not_opted_in(project, decide_all):
    Project.create(project.root / "vendor/other").say(RULE)
    decide_all()
    assert project.turns()["seen"] == 0


@pytest.mark.parametrize(
    ("name", "content"),
    [("jevwatch.toml", 'memory_file = "docs/m.md"'), ("jevmem.config.json", '{"memoryFile": "docs/m.md"}')],
)
def test_a_repository_may_name_the_file(project, name, content):
    (project.root / name).write_text(content)
    project.add("todo", "Paint it.")
    assert "Paint it." in (project.root / "docs/m.md").read_text()
