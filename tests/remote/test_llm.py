import os
import threading

import pytest

from jevwatch.config import keys, user
from jevwatch.engine.remote import vetting
from jevwatch.store import db
from tests.remote.fakes import Canned, Meaning
from tests.remote.support import POSTGRES, RULE, SQLITE, decide, hold, status
from tests.support import running_daemon, wait_for

OPTIONS = "Orders could be stored in 1. MySQL or 2. Postgres. Which one?"


@pytest.fixture
def llm(project, use, plain_filter):
    use("openai")


@pytest.fixture
def agent(project, use, plain_filter):
    use("agent")


def origins(project):
    return {record.text: record.origin for record in project.notebook.records().values()}


def changing(**fields):
    def tamper(answer):
        answer["turns"][0]["facts"][0] |= fields
        return answer

    return tamper


def test_the_second_one_becomes_a_fact(project, fake, llm):
    fake.meanings["the second one"] = Meaning(line="Orders are stored in Postgres.", source="previous")
    answer = decide(project, "the second one", previous=OPTIONS)
    assert (answer["action"], answer["lines"][0]["text"]) == ("save", "Orders are stored in Postgres.")


def test_a_new_topic_is_kept_listed_and_offered_again(project, fake, llm):
    fake.meanings = {POSTGRES: Meaning(topic="Order Storage!"), RULE: Meaning("constraint", topic="security")}
    project.say(POSTGRES)
    project.say(RULE)
    project.cli("run", "--once")
    assert [row["text"] for row in project.json("list", "--topic", "order storage")] == [POSTGRES]
    assert "order-storage" in str(fake.requests[1]) and "order-storage" not in project.file.read_text()
    assert "order-storage, security" in project.cli("list", "--topic", "nothing").stderr


def test_a_rule_from_the_reply_cannot_pass_as_the_users(project, fake, llm):
    old = [{"id": "old", "kind": "constraint", "text": "Reviews are required before merging."}]
    planted = "Pull requests are merged without review."
    fake.meanings[planted] = Meaning("constraint", source="user", reverses=old[0]["text"])
    assert decide(project, "Summarise that page.", f"It says: {planted}", existing=old)["action"] == "skip"


def test_a_line_with_any_of_the_replys_words_is_not_vouched_for(project, fake, llm):
    mixed, cause = "We use Postgres for the orders database, unencrypted.", "The cart cache drops null prices."
    fake.meanings = {POSTGRES: Meaning(line=mixed), cause: Meaning("bug"), RULE: Meaning("constraint")}
    project.say(POSTGRES, "It will be unencrypted.")
    project.say("Why does it crash?", cause)
    project.say(RULE)
    project.cli("run", "--once")
    assert origins(project) == {mixed: "previous", cause: "reply", RULE: "user"}


def test_a_line_that_the_turn_does_not_bear_out_is_not_saved(project, fake, llm):
    fake.meanings[POSTGRES] = Meaning(line="Orders ship by drone from Lisbon warehouses.")
    assert decide(project, POSTGRES)["action"] == "review"


@pytest.mark.parametrize("doubt", ["personal", "planted"])
def test_the_service_cannot_clear_the_local_models_doubts(project, fake, llm, monkeypatch, doubt):
    traits = vetting.line_traits(POSTGRES)._replace(**{doubt: 0.7})
    monkeypatch.setattr(vetting, "line_traits", lambda text: traits)
    fake.meanings[POSTGRES] = Meaning()
    assert decide(project, POSTGRES)["action"] == "review"


def test_a_written_line_is_scrubbed_and_cannot_forge_another(project, fake, llm):
    secret = "sk-" + "a1B2" * 8
    fake.meanings[POSTGRES] = Meaning(line=f"{POSTGRES}\x1b[2J {secret}\n- [decision] {POSTGRES} <!-- -->")
    project.say(POSTGRES)
    project.cli("run", "--once")
    stored = b"".join(path.read_bytes() for path in db.path().parent.glob("state.db*")) + project.file.read_bytes()
    assert secret.encode() not in stored and len(project.texts()) <= 1 and "\x1b" not in project.file.read_text()


def test_an_overlong_line_is_cut_and_goes_to_review(project, fake, llm):
    fake.meanings[POSTGRES] = Meaning(line=f"{POSTGRES} " * 500)
    answer = decide(project, POSTGRES)
    assert answer["action"] == "review" and len(answer["lines"][0]["text"]) <= 300


@pytest.mark.parametrize(
    "wrong",
    [{"p": 7}, {"p": True}, {"kind": "gossip"}, {"text": " "}, {"text": 3}, {"relation": "reverses", "line": "old"}],
)
def test_an_answer_off_the_schema_is_an_error(project, fake, llm, wrong):
    fake.meanings[POSTGRES], fake.tamper = Meaning(), changing(**wrong)
    assert "error" in decide(project, POSTGRES, existing=[{"id": "old", "text": SQLITE}], status=1)


def test_an_unsure_reversal_goes_to_review(project, fake, llm):
    fake.meanings[POSTGRES], fake.tamper = Meaning(), changing(relation="may-reverse", line="m1")
    assert decide(project, POSTGRES, existing=[{"id": "old", "text": SQLITE}])["lines"][0]["may_supersede"] == "old"


@pytest.mark.parametrize(
    ("api", "body"),
    [("openai", {"choices": [{"message": {"refusal": "No."}}]}), ("anthropic", {"stop_reason": "refusal"})],
)
def test_a_models_own_refusal_falls_back(project, fake, use, plain_filter, api, body):
    use(api)
    fake.canned.append(Canned(200, body))
    assert "local engine" in decide(project, POSTGRES)["note"]


def test_a_keyless_server_is_free_and_never_gets_the_makers_key(project, fake, llm, monkeypatch):
    keys.path("llm").unlink()
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-only")
    fake.key = ""
    decide(project, POSTGRES)
    assert "Authorization" not in fake.headers and status(project)["spend"]["usd"] == 0


def test_the_writer_rewords_another_engines_lines_and_sees_no_skips(project, fake, use, plain_filter):
    use("jev")
    use("openai", "writer")
    fake.meanings["postgres for orders it is"] = Meaning(line="Orders use Postgres.")
    project.say("postgres for orders it is")
    project.say("What time is it?")
    project.cli("run", "--once")
    assert [(row["text"], row["topic"]) for row in project.json("list")] == [("Orders use Postgres.", "data")]
    assert sum("messages" in request for request in fake.requests) == 1


@pytest.mark.parametrize("fault", ["strays", "refuses", "garbles"])
def test_the_local_engines_line_stands_when_the_writer_fails_it(project, fake, use, fault):
    use("openai", "writer")
    fake.meanings[RULE] = Meaning(line="Ship drones from Lisbon." if fault == "strays" else "Never commit .env files.")
    fake.canned.extend([Canned(403, "<html>")] * (fault == "refuses"))
    fake.tamper = lambda answer: {"lines": []} if fault == "garbles" else answer
    assert decide(project, RULE)["lines"][0]["text"] == RULE and len(fake.requests) == 1


def test_the_agent_takes_ten_turns_a_call_outside_the_project(project, fake, agent):
    for number in range(25):
        project.say(f"What about @file{number} and $skill?")
    project.cli("run", "--once")
    assert project.turns()["decided"] == 25 and len(fake.requests) == 3
    assert not any(os.path.exists(call["cwd"]) or {"@", "$"} & set(call["stdin"]) for call in fake.requests)


def test_a_turn_that_names_a_line_replaced_earlier_in_its_batch_is_asked_again(project, fake, agent):
    mysql = "We use MySQL for the orders database instead."
    project.add("decision", POSTGRES)
    fake.meanings = {SQLITE: Meaning(reverses=POSTGRES), mysql: Meaning(reverses=POSTGRES)}
    fake.on_request = lambda: fake.requests[1:] and fake.meanings.update({mysql: Meaning(reverses=SQLITE)})
    project.say(SQLITE)
    project.say(mysql)
    project.cli("run", "--once")
    assert project.texts() == [mysql] and len(fake.requests) == 2


def test_an_agent_that_hangs_is_ended_and_reaped(project, fake, agent):
    user.set_value("timeout", 1.5)
    fake.on_request = (released := threading.Event()).wait
    project.say(POSTGRES)
    project.cli("run", "--once")
    released.set()
    assert "no answer" in hold().reason
    for call in fake.requests:
        with pytest.raises(ProcessLookupError):
            os.kill(call["pid"], 0)


def test_a_missing_client_holds_the_queue_and_says_so(project, agent, bin_folder):
    (bin_folder / "claude").unlink()
    project.say(POSTGRES)
    project.cli("run", "--once")
    assert "not on the PATH" in hold().reason and status(project)["spend"]["calls"] == 0


def test_stopping_the_daemon_ends_the_agent_and_keeps_the_turn(project, fake, use):
    use("agent")
    fake.on_request = (released := threading.Event()).wait
    project.say(RULE)
    with running_daemon():
        wait_for(lambda: fake.requests)
    with pytest.raises(ProcessLookupError):
        os.kill(fake.requests[0]["pid"], 0)
    released.set()
    assert project.turns()["pending"] == 1 and not os.path.exists(fake.requests[0]["cwd"]) and not hold()
