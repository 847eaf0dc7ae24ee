"""What holds for every remote engine."""

import json

import pytest

from tests.remote.fakes import Canned, Meaning
from tests.remote.support import POSTGRES, RULE, SQLITE, decide, status


@pytest.fixture(autouse=True, params=["jev", "openai", "anthropic", "agent"])
def service(request, project, use):
    use(request.param)
    return request.param


def test_a_fact_is_saved_with_its_reason_and_a_sure_skip_is_not_sent(project, fake, plain_filter):
    fake.meanings[POSTGRES] = Meaning(reason="It handles concurrent writes.")
    project.say(f"Looks good. {POSTGRES} It handles concurrent writes.")
    project.say("run the tests")
    project.say("What time is it?")
    project.cli("run", "--once")
    assert project.texts() == [f"{POSTGRES} It handles concurrent writes."]
    assert project.turns() == {"seen": 3, "pending": 0, "decided": 3, "failed": 0}
    assert "run the tests" not in fake.received and "What time" in fake.received
    spend = status(project)["spend"]
    assert spend["calls"] == len(fake.requests) and spend["tokens_in"] == 1000 * spend["calls"] and spend["usd"] > 0
    assert project.json("stats")[0]["spend"]["calls"] == spend["calls"]


def test_a_later_turn_reverses_or_restates_one_that_waited_with_it(project, fake, plain_filter):
    again = "As agreed, orders are kept in SQLite."
    fake.meanings = {POSTGRES: Meaning(), SQLITE: Meaning(reverses=POSTGRES), again: Meaning(restates=SQLITE)}
    for text in fake.meanings:
        project.say(text)
    project.cli("run", "--once")
    assert [(row["text"], row["live"]) for row in project.json("list", "--all")] == [(POSTGRES, False), (SQLITE, True)]


def test_only_scrubbed_prose_leaves(project, fake, plain_filter):
    secret = "ghp_" + "a1B2" * 9
    lines = [{"id": "a", "kind": "decision", "text": f"The deploy token is {secret}"}]
    decide(project, f"Mail kim@example.com the key {secret}", "```\nprivate_code()\n```", existing=lines)
    assert "The deploy token" in fake.received
    assert not any(text in fake.received for text in (secret, "kim@", "private_code", str(project.root)))


def test_a_turn_in_another_language_passes_the_filter_and_is_saved(project, fake):
    text = "Wir verwenden ab jetzt immer Postgres für die Bestellungen."
    fake.meanings[text] = Meaning()
    answer = decide(project, text, "Verstanden.")
    assert answer["lines"][0]["text"] == text and "language" not in answer["lines"][0]["reason"]


def test_an_answer_is_bought_once_by_a_dry_run_and_the_real_one(project, fake, plain_filter):
    fake.meanings[POSTGRES] = Meaning()
    project.say(POSTGRES)
    assert POSTGRES in project.cli("run", "--dry-run").stdout
    project.cli("run", "--once")
    assert project.texts() == [POSTGRES] and len(fake.requests) == status(project)["spend"]["calls"] == 1


def test_a_wrong_key_holds_the_queue_until_retry(project, fake, plain_filter):
    fake.meanings[POSTGRES] = Meaning()
    fake.canned.append(Canned(401, {"error": {"message": "Invalid key"}}))
    project.say(POSTGRES)
    project.cli("run", "--once")
    project.cli("config", "set", "keep_days", "9")
    project.cli("run", "--once")
    assert "Invalid key" in status(project)["stuck"][0] and len(fake.requests) == 1
    project.cli("retry")
    project.cli("run", "--once")
    assert project.texts() == [POSTGRES] and not status(project)["stuck"]


def test_a_refused_turn_alone_goes_to_the_local_engine_visibly(project, fake):
    fake.meanings[POSTGRES] = Meaning()
    fake.canned.append(Canned(400, {"error": {"message": "Blocked by our content policy"}}, when="Never commit"))
    project.say(POSTGRES)
    project.say(RULE)
    project.cli("run", "--once")
    assert project.texts() == [POSTGRES, RULE]
    assert "1 refused turn(s) handled locally" in project.cli("status").stdout
    assert "the local engine decided it" in decide(project, RULE)["note"]


def test_a_malformed_answer_keeps_the_turn_and_is_not_cached(project, fake, plain_filter):
    fake.meanings[POSTGRES], fake.tamper = Meaning(), lambda answer: {}
    project.say(POSTGRES)
    project.cli("run", "--once")
    assert project.turns()["pending"] == 1 and not project.texts()
    fake.tamper = lambda answer: answer
    project.cli("retry")
    project.cli("run", "--once")
    assert project.texts() == [POSTGRES]


@pytest.mark.parametrize("cap", ["cap.calls", "cap.usd"])
def test_the_caps_bind_the_daemon_a_dry_run_and_decide(project, fake, plain_filter, cap):
    project.cli("config", "set", cap, "0")
    project.say(POSTGRES)
    assert "cap" in project.cli("run", "--dry-run").stderr
    assert "cap" in project.cli("decide", stdin=json.dumps({"user": POSTGRES}), status=1).stderr
    project.cli("run", "--once")
    assert "cap" in status(project)["stuck"][0] and not fake.requests
    project.cli("config", "set", cap, "1")
    project.cli("run", "--once")
    assert project.turns()["decided"] == 1
