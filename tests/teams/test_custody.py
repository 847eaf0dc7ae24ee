import pytest

from jevwatch.notebook import custody
from tests.support import Project

TEXT = "Prices are stored in pence."


@pytest.fixture
def lost(project):
    """Looks as the daemon does: only when the fingerprint has changed."""
    seen = {}

    def lost():
        if (now := custody.fingerprint(project.notebook)) != seen.get("fingerprint"):
            seen.update(fingerprint=now, lost=[record.text for record in custody.settle(project.notebook)])
        return seen["lost"]

    return lost


def test_a_hard_reset_is_noticed(project, ids, lost):
    project.add("decision", TEXT)
    assert lost() == []
    project.git("reset", "-q", "--hard")
    assert lost() == [TEXT]


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_removed_worktree_loses_only_what_was_not_committed(project, ids, lost, is_committed):
    project.git("worktree", "add", "-q", "../side")
    side = Project(project.root.parent / "side")
    side.add("decision", TEXT)
    assert lost() == []
    if is_committed:
        side.commit()
    project.git("worktree", "remove", "--force", "../side")
    assert lost() == ([] if is_committed else [TEXT])


def test_a_branch_switch_is_no_loss_even_if_the_commit_went_unseen(project, ids, lost):
    project.add("decision", TEXT)
    project.git("switch", "-qc", "feature")
    assert lost() == []
    project.commit()
    project.git("switch", "-q", "main")
    assert lost() == []


@pytest.mark.parametrize("is_tracked", [True, False])
@pytest.mark.parametrize(("ending", "wanted"), [("pop", []), ("drop", [TEXT])])
def test_a_stashed_line_is_lost_only_if_the_stash_is_dropped(project, lost, is_tracked, ending, wanted):
    if is_tracked:
        project.commit()
    project.add("decision", TEXT)
    project.git("stash", "-q", "--include-untracked")
    assert lost() == lost() == []
    project.git("stash", ending)
    assert lost() == wanted


def test_a_stash_pops_cleanly_over_newer_lines(project, ids, lost):
    project.add("decision", TEXT)
    project.git("stash", "-q")
    project.cli("forget", ids["map"])
    project.commit()
    project.git("stash", "pop")
    assert lost() == []
    assert project.texts() == ["Timetables are cached in Valkey.", "Indent with tabs.", TEXT]
