import pytest

from jevwatch.correct import review
from jevwatch.errors import JevwatchError
from tests.correct.support import Keyboard, labels, line_id


def test_without_a_terminal_the_inbox_is_only_listed(project, take):
    take("decision: Use MySQL.", "decision: Use MySQL. => Use Postgres.?")
    assert "in a terminal" in project.cli("review", stdin="sa").stdout
    (item,) = project.json("review")
    assert (item["text"], item["against"]["text"]) == ("Use Postgres.", "Use MySQL.")
    assert project.texts() == ["Use MySQL."]


def test_single_keys_accept_reject_pass_over_and_quit(project, take):
    turns = [take(f"decision: Use {name}.?") for name in ("Redis", "Kafka", "Nomad", "Vault")]
    assert "2 line(s) wait" in project.cli("review", stdin=Keyboard("?sawrnq")).stdout
    assert project.texts() == ["Use Redis."]
    assert [labels(project, turn) for turn in turns[:3]] == [
        [("review", "decision", "Use Redis.")],
        [("review", "none", "Use Kafka.")],
        [],
    ]
    line = project.json("why", line_id(project, "Use Redis."))[0]
    assert (line["line"]["origin"], line["turn"]["id"]) == ("review", turns[0])
    take("decision: Use Kafka.?")
    assert [item["text"] for item in project.json("review")] == ["Use Nomad.", "Use Vault."]


def test_an_item_can_be_reworded_and_given_another_kind(project, take):
    take("decision: tabs.?")
    shown = project.cli("review", stdin=Keyboard(f"e{'x ' * 200}\naeIndent with tabs.\nk3a"))
    assert "the limit is" in shown.stderr
    assert [(row["kind"], row["text"]) for row in project.json("list")] == [("preference", "Indent with tabs.")]


@pytest.mark.parametrize(("keys", "live"), [("s", ["Use Postgres."]), ("a", ["Use MySQL.", "Use Postgres."])])
def test_an_item_against_a_line_shows_both_and_can_supersede(project, take, keys, live):
    take("decision: Use MySQL.", "decision: Use MySQL. => Use Postgres.?")
    shown = project.cli("review", stdin=Keyboard(keys)).stdout
    assert "New       [decision] Use Postgres." in shown and "[decision] Use MySQL." in shown
    assert project.texts() == live


def test_superseding_a_rule_asks_once_more(project, take):
    take("constraint: Never use ORMs.", "decision: Never use ORMs. => Use Prisma.?")
    project.cli("review", stdin=Keyboard("sn\nq"))
    assert project.texts() == ["Never use ORMs."]
    project.cli("review", stdin=Keyboard("sy\n"))
    assert project.texts() == ["Use Prisma."]


def test_an_item_goes_to_the_worktree_it_was_typed_in(project, take, scratch_home):
    project.commit()
    project.git("worktree", "add", "-q", str(worktree := scratch_home / "feature"))
    take("decision: Use Redis.?", cwd=worktree)
    project.cli("review", stdin=Keyboard("a"))
    assert "Use Redis." in (worktree / "JEVMEM.md").read_text() and project.texts() == []
    project.cli("wrong", project.json("why", "last")[0]["turn"]["lines"][0])
    assert "[retired]" in (worktree / "JEVMEM.md").read_text()


def test_an_item_stays_when_the_file_cannot_be_written(project, take):
    take("decision: Use Redis.?")
    project.file.write_text("<<<<<<< HEAD\n")
    assert "conflict" in project.cli("review", stdin=Keyboard("aq")).stderr
    assert len(project.json("review")) == 1


def test_an_item_rejected_in_one_window_cannot_be_accepted_in_another(project, take):
    take("decision: Use Redis.?")
    (draft,) = review.waiting(notebook := project.notebook)
    project.cli("review", stdin=Keyboard("r"))
    with pytest.raises(JevwatchError, match="elsewhere"):
        review.accept(notebook, draft).apply()
