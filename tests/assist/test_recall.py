import pytest

from jevwatch import clock
from jevwatch.assist import recall
from jevwatch.notebook import custody
from jevwatch.store import events
from tests.assist.support import ABOUT_MONEY, MONEY, context, pull, recalled, row
from tests.support import Project


@pytest.mark.parametrize("source", ["startup", "resume", "clear", "compact"])
def test_always_on_lines_come_at_every_start(served, source):
    line_id = served.add("constraint", MONEY)
    served.add("decision", "We use Postgres 16.")
    assert served.hook("SessionStart", source=source) == {}
    served.cli("always", line_id)
    output = served.hook("SessionStart", source=source)
    assert output["hookSpecificOutput"]["hookEventName"] == "SessionStart"
    assert f"{MONEY} (id:{line_id})" in context(output) and "Postgres" not in context(output)
    served.cli("always", "--off", line_id)
    assert served.hook("SessionStart", source=source) == {}


def test_a_prompt_gets_the_line_that_it_needs_and_an_unrelated_one_gets_none(served):
    line_id = served.add("constraint", MONEY)
    served.add("decision", "The mobile app is written in Flutter.")
    text = recalled(served, ABOUT_MONEY)
    assert f"[constraint] {MONEY} (id:{line_id})" in text and "Flutter" not in text
    assert "information" in text
    assert recalled(served, "What is the capital of France?") == ""


def test_a_dead_end_reads_as_already_tried(served):
    served.add("dead-end", "Caching sessions in Redis failed because evictions logged users out.")
    assert "- Already tried: Caching sessions" in recalled(served, "Let's try caching the sessions in Redis.")


def test_naming_a_superseded_choice_brings_its_latest_replacement(served):
    old = served.add("decision", "Background jobs run on Celery.")
    middle = served.notebook.add_typed("decision", "Background jobs run on RQ.", replaces=old)
    served.notebook.add_typed("decision", "We moved everything to Temporal.", replaces=middle.id)
    text = recalled(served, "Add a Celery background job that sends the invoices.")
    assert "Temporal" in text and "Celery" not in text and "RQ" not in text


def test_edits_pulls_and_forgetting_are_noticed_at_once(served):
    assert recalled(served, ABOUT_MONEY) == ""
    pull(served, row("decision", MONEY, "money1"))
    assert MONEY in recalled(served, ABOUT_MONEY)
    served.file.write_text(served.file.read_text().replace("integer cents", "decimal cents"))
    assert "decimal cents" in recalled(served, ABOUT_MONEY)
    served.cli("forget", "money1")
    assert recalled(served, ABOUT_MONEY) == ""


def test_a_line_not_yet_committed_is_recalled_in_other_worktrees(served):
    old = served.add("decision", "Money is stored as floats.")
    served.commit()
    custody.settle(served.notebook)
    other = Project(served.root.with_name("feature"))
    served.git("worktree", "add", "-q", str(other.root))
    other.notebook.add_typed("decision", MONEY, replaces=old)
    for project in (served, other):
        text = recalled(project, ABOUT_MONEY)
        assert MONEY in text and "floats" not in text


def test_the_user_is_told_once_what_was_saved(served):
    line = served.notebook.add_typed("constraint", MONEY, "user")
    served.add("decision", "We use Postgres 16.")
    message = served.hook("UserPromptSubmit", prompt="thanks")["systemMessage"]
    assert MONEY in message and line.id in message and "more" not in message
    assert served.hook("UserPromptSubmit", prompt="thanks") == {}
    events.expire(served.notebook.db, clock.stamp(4e9))
    assert served.hook("UserPromptSubmit", prompt="thanks") == {}


def test_a_start_says_that_saving_has_stopped(served):
    pull(served, "<<<<<<< HEAD")
    assert "merge conflict" in served.hook("SessionStart")["systemMessage"]


def test_a_prompt_gets_five_lines_at_most(served):
    for thing in ("refunds", "prices", "fees", "taxes", "tips", "totals", "credits", "payouts"):
        served.add("decision", f"Money for {thing} is stored as integer cents.")
    assert 0 < recalled(served, "Is money stored as integer cents?").count("(id:") <= recall.MOST_SERVED


@pytest.mark.parametrize("filler", ["word ", "規則 "])
def test_many_long_lines_stay_within_the_clients_limits_with_rules_first(served, filler):
    notebook = served.notebook
    for number in range(45):
        kind = "constraint" if number == 44 else "preference"
        notebook.set_always(notebook.add_typed(kind, f"Line {number} {filler * 55}").id, True)
    text = context(served.hook("SessionStart"))
    assert len(text.encode()) <= 7000 and text.endswith("</jevwatch-memory>")
    assert "Line 44" in text
    assert f"({45 - text.count('(id:')} more did not fit" in text


def test_a_request_after_a_huge_paste_is_still_served(served):
    served.add("constraint", MONEY)
    assert MONEY in recalled(served, "```\n" + "ERROR at frame 12\n" * 50_000 + f"```\n{ABOUT_MONEY}")


def test_nothing_is_served_outside_an_enabled_project_or_for_machine_text(served, scratch_home):
    served.add("constraint", MONEY)
    assert recalled(served, f"<task-notification>{ABOUT_MONEY}") == ""
    served.cli("disable")
    assert served.hook("UserPromptSubmit", prompt=ABOUT_MONEY) == {}


def test_search_finds_by_meaning_and_by_exact_words(project):
    project.add("constraint", MONEY)
    project.add("bug", "The export fails with E4471 on empty carts.")
    assert project.json("search", "how are amounts of money stored")[0]["text"] == MONEY
    assert "E4471" in project.json("search", "e4471")[0]["text"]
