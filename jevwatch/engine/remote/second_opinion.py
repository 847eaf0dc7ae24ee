"""The local engine drops the turns that it is sure are skips. A service judges the rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import structlog

from jevwatch.engine.local import language
from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.protocol import Fact, Judgement, Known, Texts
from jevwatch.engine.remote import vetting
from jevwatch.engine.remote.metered import Metered
from jevwatch.engine.remote.service import RefusedError

FILTER_FLOOR = 0.025
"""A turn that the local engine scores below this is not sent."""

logger = structlog.get_logger()


class Judge(Protocol):
    paid: Metered

    def facts(self, turn: Texts, existing: Sequence[Known], following: Sequence[Texts]) -> list[Fact]:
        """`following` are the turns that will be asked about next."""


def is_worth_sending(turn: Texts, p: float) -> bool:
    """The local score says nothing about another language, nor about an answer picked in a dialog."""
    return p >= FILTER_FLOOR or bool(turn.context) or any(map(language.is_foreign, (turn.user, turn.assistant)))


class SecondOpinion:
    def __init__(self, name: str, judge: Judge, local: LocalEngine) -> None:
        self._name, self._judge, self._local = name, judge, local
        self.batch = local.batch
        self._to_send: list[Texts] = []

    def look_ahead(self, turns: Sequence[Texts], existing: Sequence[Known]) -> None:
        self._local.look_ahead(turns, existing)
        self._to_send = [turn for turn in turns if is_worth_sending(turn, self._local.candidates(turn).p)]

    def judge(self, turn: Texts, existing: Sequence[Known]) -> Judgement:
        if not is_worth_sending(turn, p := self._local.candidates(turn).p):
            return Judgement(p, [], "local", f"It is a sure skip, so it was not sent to the {self._name} engine.")
        self._to_send = self._to_send[self._to_send.index(turn) + 1 :] if turn in self._to_send else []
        try:
            facts = self._judge.facts(turn, existing, self._to_send)
        except RefusedError as error:
            logger.warning("the local engine decides a turn", reason=str(error))
            self._judge.paid.meter.add(refused=1)
            return replace(self._local.judge(turn, existing), note=f"{error}, so the local engine decided it.")
        return Judgement(max((fact.p for fact in facts), default=0), list(map(vetting.checked, facts)), self._name)
