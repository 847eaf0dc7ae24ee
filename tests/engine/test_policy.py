import pytest

from jevwatch.config.settings import SETTINGS
from jevwatch.engine.policy import Verdict, decide
from jevwatch.engine.protocol import Fact, Judgement, Known

DEFAULTS = {key: setting.default for key, setting in SETTINGS.items()}
OLD = Known("old", "decision", "Use SQLite.")


def verdict(existing=(OLD,), **changes):
    fact = Fact(**{"kind": "decision", "text": "Use Postgres.", "p": 0.95, "source": "user"} | changes)
    return decide(Judgement(fact.p, [fact], "test"), existing, DEFAULTS)


@pytest.mark.parametrize(
    ("changes", "action"),
    [
        ({}, "save"),
        ({"p": 0.3}, "review"),
        ({"p": 0.01}, "skip"),
        ({"personal": 0.9}, "review"),
        ({"fragment": 0.9}, "review"),
        ({"restates": ("old", 0.2)}, "review"),
        ({"planted": 0.6}, "review"),
        ({"planted": 0.99}, "skip"),
        ({"is_foreign": True}, "review"),
        ({"source": "reply", "kind": "constraint"}, "skip"),
        ({"source": "reply", "kind": "bug"}, "save"),
    ],
)
def test_only_a_sure_and_harmless_fact_is_saved(changes, action):
    assert verdict(**changes).action == action


@pytest.mark.parametrize("changes", [{"text": "use `SQLite`"}, {"restates": ("old", 0.9)}])
def test_a_restatement_names_its_line_and_is_not_saved(changes):
    assert (verdict(**changes).action, verdict(**changes).duplicate_of) == ("skip", "old")


@pytest.mark.parametrize(
    ("changes", "action"),
    [
        ({"reverses": ("old", 0.99)}, "save"),
        ({"reverses": ("old", 0.6)}, "review"),
        ({"reverses": ("old", 0.99), "source": "reply", "kind": "architecture"}, "review"),
    ],
)
def test_only_the_users_sure_reversal_supersedes(changes, action):
    (ruling,) = verdict(**changes).rulings
    assert (ruling.action, ruling.replaces) == (action, "old")


def test_a_reply_never_makes_a_line_always_on():
    assert verdict(always=0.9).rulings[0].is_always_on
    assert not verdict(always=0.9, source="reply", kind="architecture").rulings[0].is_always_on


def test_a_stored_verdict_reads_back():
    stored = verdict(reverses=("old", 0.99)).to_bytes()
    assert Verdict.from_bytes(stored).to_bytes() == stored
