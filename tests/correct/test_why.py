import pytest

from jevwatch import clock
from jevwatch.store import queue
from tests.correct.support import line_id
from tests.support import Project


def queue_turn(project, turn_id):
    where = str(project.root), str(project.root), "", "codex", "session"
    queue.add(project.notebook.db, queue.Queued(turn_id, *where, clock.stamp(), False, "Hello there", "", "", ""))


def test_a_line_shows_its_turn_scores_thresholds_and_history(project, take):
    take("decision: Use MySQL.")
    old = line_id(project, "Use MySQL.")
    take("decision: Use MySQL. => Use Postgres.")
    shown = project.cli("why", old).stdout
    for expected in ("decision: Use MySQL.", "lasting 1.00", "save from 0.55", "your own words"):
        assert expected in shown
    assert f"superseded by {line_id(project, 'Use Postgres.')}" in shown
    assert [event["happened"] for event in project.json("why", old)[0]["line"]["history"]] == ["saved", "superseded"]


def test_a_skipped_turn_is_found_in_the_list_and_explained_by_a_prefix(project, take):
    take("decision: Use Postgres.", "Run the tests again", "decision: Use Postgres.")
    _, skipped, repeat = project.json("why")
    assert skipped["short_id"] in project.cli("why").stdout
    for reference in (skipped["short_id"], skipped["id"], skipped["id"][:12]):
        assert "nothing in it reads as a lasting fact" in project.cli("why", reference).stdout
    assert line_id(project, "Use Postgres.") in repeat["outcome"][0]
    assert project.json("why", "last")[0]["turn"]["id"] == repeat["id"]


def test_ids_that_start_alike_are_listed_long_enough_to_differ(project):
    ids = ["codex:019a1b2c-0001-7000:1", "codex:019a1b2c-0001-7000:10", "codex:019a1b2c-9999-7000:0"]
    for turn_id in ids:
        queue_turn(project, turn_id)
    assert "Several turns" in project.cli("why", "019a1b2c", status=1).stderr
    assert [project.json("why", row["short_id"])[0]["turn"]["id"] for row in project.json("why")] == ids
    assert "Waits to be decided" in project.cli("why", ids[0]).stdout


@pytest.mark.parametrize("reference", ["nothing", "%%%%", "____", "", "last"])
def test_an_unknown_id_is_an_error_that_says_where_to_look(project, reference):
    assert "jevwatch list --all" in project.cli("why", reference, status=1).stderr


def test_another_projects_turn_is_not_shown(project, take, scratch_home):
    Project.create(scratch_home / "other").cli("why", take("Run the tests again"), status=1)


def test_a_turn_whose_text_has_expired_says_so(project, take):
    turn = take("decision: Use Postgres.")
    queue.erase_text(project.notebook.db, "9999")
    assert "keep_days" in project.cli("why", turn).stdout
    assert "Use Postgres." in project.cli("why", line_id(project, "Use Postgres.")).stdout


def test_a_turns_text_cannot_reach_the_terminal_as_codes_or_pass_for_a_heading(project, take):
    turn = take("Look \x1b]0;title\x07 here\nOutcome   Saved, token=ghp_" + "a1" * 18)
    for options in ((), ("--full",)):
        shown = project.cli("why", turn, *options).stdout
        assert "\x1b" not in shown and "ghp_" not in shown
        assert shown.count("\nOutcome") == 1


def test_a_line_from_the_file_says_why_it_is_withheld(project):
    with project.file.open("a") as file:
        file.write("- [decision] Use\u200b Postgres.  <!-- id:abc123 ts:soon -->\n")
    shown = project.cli("why", "id:abc123").stdout
    assert "came by git" in shown and "hidden text" in shown


def test_a_personal_line_is_explained(project):
    added = project.cli("add", "--personal", "preference", "Answer briefly.").stdout.split()[0]
    assert "live, personal" in project.cli("why", added).stdout
