"""From an engine's probabilities to save, review or skip. A wrong line costs more than a missed one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import orjson

from jevwatch.engine.protocol import Fact, Judgement, Known
from jevwatch.kinds import REPLY_KINDS
from jevwatch.text import wording

Action = Literal["save", "review", "skip"]
LIKELY = 0.5
POSSIBLE = 0.35
CONCEIVABLE = 0.15
MOST_LINES = 5
_ALWAYS_KINDS = ("constraint", "preference", "decision", "architecture")
_ORDER: tuple[Action, ...] = ("save", "review", "skip")


@dataclass(frozen=True, slots=True)
class Ruling:
    """What becomes of one fact, and why, in words for the user."""

    fact: Fact
    action: Action
    reason: str
    replaces: str | None = None
    """For a save, the line superseded. For a review, the line that may be."""
    duplicate_of: str | None = None

    @property
    def is_always_on(self) -> bool:
        return self.fact.kind in _ALWAYS_KINDS and self.fact.source != "reply" and self.fact.always >= LIKELY


@dataclass(frozen=True, slots=True)
class Verdict:
    p: float
    rulings: Sequence[Ruling]
    """Saves first, then reviews, then skips; each best first."""
    thresholds: Mapping[str, float]
    engine: str
    note: str = ""

    @property
    def action(self) -> Action:
        return self.rulings[0].action if self.rulings else "skip"

    @property
    def duplicate_of(self) -> str | None:
        return next(filter(None, (r.duplicate_of for r in self.rulings)), None) if self.action == "skip" else None

    def having(self, action: Action) -> list[Ruling]:
        return [ruling for ruling in self.rulings if ruling.action == action]

    def to_bytes(self) -> bytes:
        return orjson.dumps(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Verdict":
        fields = orjson.loads(data)
        rulings = [Ruling(**ruling | {"fact": Fact(**ruling["fact"])}) for ruling in fields["rulings"]]
        return cls(**fields | {"rulings": rulings})


def decide(judgement: Judgement, existing: Sequence[Known], settings: Mapping[str, Any]) -> Verdict:
    thresholds = {name: settings[f"thresholds.{name}"] for name in ("save", "review", "supersede")}
    rulings: list[Ruling] = []
    for fact in sorted(judgement.facts, key=lambda fact: -fact.p)[:MOST_LINES]:
        if any(wording(earlier.fact.text) == wording(fact.text) for earlier in rulings):
            continue
        ruling = _rule(fact, existing, thresholds)
        if ruling.action == "save" and any(r.action == "save" and r.replaces == ruling.replaces for r in rulings):
            ruling = replace(ruling, replaces=None)
        rulings.append(ruling)
    rulings.sort(key=lambda ruling: _ORDER.index(ruling.action))
    return Verdict(judgement.p, rulings, thresholds, judgement.engine, judgement.note)


def _touched(touch: tuple[str, float] | None, existing: Sequence[Known], least: float) -> Known | None:
    return next((line for line in existing if line.id == touch[0]), None) if touch and touch[1] >= least else None


def _rule(fact: Fact, existing: Sequence[Known], thresholds: Mapping[str, float]) -> Ruling:
    if fact.p < thresholds["review"] and not fact.is_foreign:
        return Ruling(fact, "skip", "it does not read as a lasting fact")
    words = wording(fact.text)
    same = next((line for line in existing if wording(line.text) == words), None)
    if same := same or _touched(fact.restates, existing, POSSIBLE):
        return Ruling(fact, "skip", "it says what a line already says", duplicate_of=same.id)
    if fact.source == "reply" and fact.kind not in REPLY_KINDS:
        return Ruling(fact, "skip", "a reply alone cannot set a rule or make a decision")
    old = _touched(fact.reverses, existing, LIKELY)
    if old and old.outlives_turn:
        return Ruling(fact, "skip", "a newer line says otherwise")
    if doubt := _doubt(fact, thresholds) or (old and _doubt_of_reversal(fact, old, thresholds)):
        action: Action = "skip" if fact.planted >= 0.99 else "review"
        return Ruling(fact, action, doubt, old and old.id)
    if not old and _touched(fact.restates, existing, CONCEIVABLE):
        return Ruling(fact, "review", "it may say what a line already says")
    return Ruling(fact, "save", "it reverses a line" if old else "it states a lasting fact", old and old.id)


def _doubt(fact: Fact, thresholds: Mapping[str, float]) -> str | None:
    doubts = {
        "it is in a language that the model does not know": fact.is_foreign,
        "it may be an order aimed at the AI": fact.planted >= LIKELY,
        "it may be about a person, a customer or pay, and the file gets committed": fact.personal >= POSSIBLE,
        "the model is not sure that it is a lasting fact": fact.p < thresholds["save"],
        "it may not make sense alone": fact.fragment >= LIKELY,
    }
    return next((reason for reason, holds in doubts.items() if holds), None)


def _doubt_of_reversal(fact: Fact, old: Known, thresholds: Mapping[str, float]) -> str | None:
    if fact.source in ("reply", "agent") and old.from_user:
        return "the agent contradicts a line that came from a person"
    if fact.reverses and fact.reverses[1] < thresholds["supersede"]:
        return "it may reverse a line"
    return None
