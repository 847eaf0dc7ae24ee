import threading
import time
from email.utils import formatdate

import pytest
from typesafe_sdk import TypeSafeClient

from jevwatch.config import user
from jevwatch.engine import index
from jevwatch.engine.remote import plan
from jevwatch.engine.remote.http import Endpoint
from tests.remote.fakes import KEY, Canned, Meaning
from tests.remote.support import POSTGRES, SQLITE, decide, hold, status


@pytest.fixture(autouse=True)
def jev(project, use, fake, plain_filter):
    use("jev")
    fake.meanings[POSTGRES] = Meaning()


def run_one(project):
    project.say(POSTGRES)
    project.cli("run", "--once")


def test_the_makers_sdk_sends_our_request_and_accepts_the_fakes_answer(project, fake):
    decide(project, POSTGRES, existing=[{"id": "a", "kind": "decision", "text": SQLITE}])
    assert fake.headers["User-Agent"] == "jevwatch"
    with TypeSafeClient(api_key=KEY, base_url=fake.url, compression=False) as client:
        response = client.system_one(**fake.requests[0])
    assert response.answers["said_lasting"].noul == 0.95 and response.answers["said_kind"].choice == "decision"
    assert response.answers.keys() == fake.requests[0]["questions"].keys()


def test_a_huge_turn_on_a_thousand_lines_stays_within_the_limits(project, fake, monkeypatch):
    monkeypatch.setattr(index.Index, "fill", lambda *_: None)  # The line is found by its words.
    lines = [{"id": f"n{n}", "text": f"Widget {n} is painted " + "bright green, " * 30} for n in range(999)]
    fake.meanings = {SQLITE: Meaning(reverses=POSTGRES)}
    padding = "Go on. " * 10_000
    answer = decide(
        project, f"{SQLITE} {padding}", padding, previous=padding, existing=[*lines, {"id": "old", "text": POSTGRES}]
    )
    assert answer["lines"][0]["supersedes"] == "old" and len(fake.requests) == 1


def test_a_sentence_of_the_reply_is_recorded_as_the_replys(project, fake):
    cause = "The checkout crash was caused by a null price in the cart cache."
    fake.meanings = {cause: Meaning("bug", source="reply")}
    project.say("Why does checkout crash?", f"I looked. {cause}")
    project.cli("run", "--once")
    assert [(record.text, record.origin) for record in project.notebook.records().values()] == [(cause, "reply")]


def test_a_skip_signal_overrules_a_lasting_fact(project, fake):
    fake.tamper = lambda answers: answers | {"said_one_off": {"type": "noul", "noul": 0.95}}
    assert decide(project, POSTGRES)["action"] == "skip"


@pytest.mark.parametrize(
    ("canned", "said"),
    [
        (Canned(400, {"detail": {"error_type": "api_usage_error", "message": "Unknown: jev-9"}}), "jev.model"),
        (Canned(401, {"detail": f"Bad key {KEY}"}), "jevwatch key jev"),
        (Canned(403, {"detail": "Not authenticated"}), "jevwatch key jev"),
        (Canned(402, {"detail": {"error_type": "billing_error"}}), "no credit"),
        (Canned(429, {"error": {"code": "insufficient_quota"}}), "no credit"),
        (Canned(404), "jev.base_url"),
        (Canned(415), "415"),
        (Canned(307, headers=(("Location", "/elsewhere"),)), "jev.base_url"),
    ],
)
def test_trouble_with_the_account_holds_the_queue_for_ten_minutes(project, fake, canned, said):
    fake.canned.append(canned)
    run_one(project)
    assert said in hold().reason and KEY not in hold().reason and hold().until > time.time() + 500
    assert len(fake.requests) == 1 and project.turns()["pending"] == 1 and status(project)["spend"]["usd"] == 0


@pytest.mark.parametrize(
    "canned",
    [
        Canned(400, {"detail": "Too many options"}),
        Canned(403, "<!DOCTYPE html><title>Attention Required</title>"),
        Canned(422, {"detail": [{"loc": ["body"], "msg": "Field required", "input": POSTGRES}]}),
    ],
)
def test_a_refusal_is_not_retried_and_holds_nothing(project, fake, canned):
    fake.canned.append(canned)
    run_one(project)
    assert len(fake.requests) == project.turns()["decided"] == status(project)["spend"]["refused"] == 1 and not hold()


@pytest.mark.parametrize("canned", [Canned(400, {"detail": {"error_type": "max_tokens_exceeded"}}), Canned(413)])
def test_a_turn_that_is_too_long_is_sent_again_smaller(project, fake, canned):
    fake.canned.append(canned)
    assert decide(project, POSTGRES + " And so on and so forth." * 200)["action"] == "save"
    assert len(str(fake.requests[1])) < len(str(fake.requests[0]))


@pytest.mark.parametrize("code", [408, 429, 500, 503, 529])
def test_a_blip_is_retried_at_once_and_an_outage_by_the_queue(project, fake, code):
    fake.canned.extend([Canned(code, "not JSON")] * 4)
    run_one(project)
    assert str(code) in hold().reason and hold().until < time.time() + 16
    project.cli("retry")
    project.cli("run", "--once")
    assert project.texts() == [POSTGRES]


@pytest.mark.parametrize("header", ["seconds", "ms", "date"])
def test_the_wait_headers_are_honoured(project, fake, header):
    headers = {
        "seconds": (("Retry-After", "3000"),),
        "ms": (("Retry-After", "1"), ("retry-after-ms", "3000000")),
        "date": (("Retry-After", formatdate(time.time() + 3000, usegmt=True)),),
    }
    fake.canned.append(Canned(429, headers=headers[header]))
    run_one(project)
    assert 2900 < hold().until - time.time() <= 3000 and len(fake.requests) == 1


def test_a_timeout_holds_the_queue(project, fake):
    user.set_value("timeout", 0.05)
    fake.on_request = (released := threading.Event()).wait
    run_one(project)
    released.set()
    assert "cannot be reached" in hold().reason and project.turns()["pending"] == 1


def test_a_refused_connection_holds_the_queue(project, fake):
    fake.close()
    run_one(project)
    assert "cannot be reached" in hold().reason


@pytest.mark.parametrize("body", ["<html>Sign in to the hotel's wifi</html>", "[]", "x" * 2_000_000], ids=len)
def test_an_answer_that_is_not_the_apis_holds_the_queue(project, fake, body):
    fake.canned.append(Canned(200, body))
    run_one(project)
    assert hold() and project.turns()["pending"] == 1


@pytest.mark.parametrize(
    "wrong",
    [
        {"said_lasting": {"noul": 7}},
        {"said_lasting": {"noul": "0.9"}},
        {"said_lasting": None},
        {"said_kind": {"choice": "gossip", "probabilities": {"gossip": 1}}},
        {"said_fact": {"choice": ["s1"]}},
    ],
)
def test_a_wrong_answer_is_an_error_for_that_turn(project, fake, wrong):
    fake.tamper = lambda answers: answers | wrong
    assert next(iter(wrong)) in decide(project, POSTGRES, status=1)["error"]


@pytest.mark.parametrize(
    ("gateway", "extra"),
    [
        ("auto", {}),
        ("vercel", {"providerOptions": {"gateway": {"zeroDataRetention": True}}}),
        ("openrouter", {"provider": {"zdr": True}}),
    ],
)
def test_each_gateway_gets_its_own_zero_retention_switch(project, fake, gateway, extra):
    for key, value in {"zero_retention": gateway, "jev.base_url": f"{fake.url}/typesafe/", "jev.model": "laya"}.items():
        project.cli("config", "set", key, value)
    decide(project, POSTGRES)
    assert {k: v for k, v in fake.requests[0].items() if k not in ("state", "questions")} == {"model": "laya"} | extra


def test_a_gateway_is_known_by_its_address():
    user.set_value("jev.base_url", "https://ai-gateway.vercel.sh/typesafe")
    assert plan.services(user.load().settings)[0].service.name == "typesafe-ai/jev at ai-gateway.vercel.sh"
    assert Endpoint("jev", "https://openrouter.ai/api", "", "auto").gateway == "openrouter"
