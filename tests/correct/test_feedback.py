import pytest

from jevwatch.store import labels as stored
from jevwatch.store import queue
from tests.correct.support import Keyboard, labels, line_id


def test_right_labels_a_line_and_a_skipped_turn(project, take):
    saved, skipped = take("decision: Use Postgres."), take("Run the tests again")
    project.cli("right", line_id(project, "Use Postgres."))
    project.cli("right", skipped)
    assert labels(project, saved) == [("right", "decision", "Use Postgres.")]
    assert labels(project, skipped) == [("right", "none", "")]


def test_a_rightly_skipped_repeat_is_still_labelled_as_a_fact(project, take):
    repeat = take("decision: Use Postgres.", "decision: Use Postgres.")
    project.cli("right", repeat)
    assert labels(project, repeat) == [("right", "decision", "Use Postgres.")]


def test_wrong_forgets_the_line_and_the_latest_label_stands(project, take):
    turn = take("decision: Use MySQL.", "decision: Use MySQL. => Use Postgres.")
    project.cli("right", turn)
    assert "jevwatch restore" in project.cli("wrong", turn).stdout
    assert project.texts() == []
    assert labels(project, turn) == [("wrong", "none", "Use Postgres.")]


def test_wrong_changes_the_kind_in_place(project, take):
    take("decision: Use tabs.")
    line = line_id(project, "Use tabs.")
    project.cli("wrong", line, "--should-be", "Preference")
    assert [(row["id"], row["kind"]) for row in project.json("list")] == [(line, "preference")]
    assert "changed from decision to preference" in project.cli("why", line).stdout
    assert "already" in project.cli("wrong", line, "--should-be", "preference", status=1).stderr


@pytest.mark.parametrize("options", [(), ("--should-be", "none"), ("--should-be", "todo")])
def test_ending_a_rule_needs_a_terminal_and_a_yes(project, take, options):
    turn = take("constraint: Never log emails.")
    before = project.file.read_bytes()
    for reference in (turn, line_id(project, "Never log emails.")):
        assert "needs a terminal" in project.cli("wrong", reference, *options, stdin="y\n", status=1).stderr
    project.cli("wrong", turn, *options, stdin=Keyboard("n\n"), status=1)
    assert (project.file.read_bytes(), labels(project, turn)) == (before, [])
    project.cli("wrong", turn, *options, stdin=Keyboard("y\n"))
    assert project.json("list", "--kind", "constraint") == []


def test_a_wrongly_skipped_turn_goes_to_the_inbox_and_not_to_the_file(project, take):
    turn = take("Invoices are numbered per country")
    project.cli("right", turn)
    project.cli("wrong", turn, "--should-be", "architecture")
    assert project.texts() == []
    assert [(row["kind"], row["turn"]) for row in project.json("review")] == [("architecture", turn)]
    assert labels(project, turn) == [("wrong", "architecture", "Invoices are numbered per country")]
    assert "jevwatch review" in project.cli("right", turn, status=1).stderr


def test_nothing_is_labelled_while_the_file_cannot_be_written(project, take):
    turn = take("decision: Use Postgres.")
    project.file.write_text(project.file.read_text() + "<<<<<<< HEAD\n")
    assert "conflict" in project.cli("wrong", turn, status=1).stderr
    assert labels(project, turn) == []


def test_missed_adds_the_line_and_labels_the_turn_that_said_it(project, take):
    turn = take("by the way, invoices are numbered per country")
    take("Run the tests again")
    project.cli("missed", "Invoices are numbered per country.", "--kind", "decision")
    assert project.json("why", line_id(project, "Invoices are numbered per country."))[0]["turn"]["id"] == turn
    assert labels(project, turn) == [("missed", "decision", "Invoices are numbered per country.")]
    assert "already" in project.cli("missed", "invoices are numbered per country", "--kind", "bug").stdout


def test_missed_picks_a_kind_scrubs_and_checks_its_input(project):
    project.cli("missed", "Never commit the token ghp_" + "a1" * 18)
    (label,) = stored.latest(project.notebook.db, 9)
    assert (label.kind, label.turn) == ("constraint", "")
    assert "ghp_" not in "".join(label) + project.file.read_text()
    assert "empty" in project.cli("missed", " ", "--kind", "bug", status=1).stderr
    project.cli("missed", "Use Postgres.", "--turn", "nothing", status=1)
    assert len(project.texts()) == 1


def test_a_label_keeps_its_turn_after_the_turns_text_is_erased(project, take):
    project.cli("right", take("decision: Use Postgres.", assistant="Postgres it is."))
    queue.erase_text(db := project.notebook.db, "9999")
    assert [label.assistant for label in stored.latest(db, 9)] == ["Postgres it is."]
