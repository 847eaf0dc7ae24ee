"""Let a language model reword the lines that another engine cut out of a turn."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.model.judges import line_traits
from jevwatch.engine.protocol import Engine, Fact, Judgement, Known, Texts
from jevwatch.engine.remote import prompts, vetting
from jevwatch.engine.remote.excerpt import excerpt
from jevwatch.engine.remote.metered import Metered
from jevwatch.engine.remote.service import BadAnswerError, Json, RefusedError
from jevwatch.text import slug


def _read(request: Json, answer: Any) -> list[Json]:
    prompts.validate(answer, request["schema"])
    lines: list[Json] = answer["lines"]
    if len(lines) != len(request["data"]["drafts"]) or not all(line["text"] for line in lines):
        raise BadAnswerError("The writer did not give one line for each draft.")
    return lines


class Rewritten:
    """`least` is the probability from which a fact can be saved or reviewed. No other is sent."""

    def __init__(self, engine: Engine, paid: Metered, local: LocalEngine, least: float) -> None:
        self._engine, self._paid, self._local, self._least = engine, paid, local, least
        self.batch = engine.batch

    def look_ahead(self, turns: Sequence[Texts], existing: Sequence[Known]) -> None:
        self._engine.look_ahead(turns, existing)

    def judge(self, turn: Texts, existing: Sequence[Known]) -> Judgement:
        judgement = self._engine.judge(turn, existing)
        if not (drafts := [fact for fact in judgement.facts if fact.p >= self._least]):
            return judgement
        sent = excerpt(turn, self._local)
        request = prompts.rewriting(sent, [{"kind": fact.kind, "text": fact.text} for fact in drafts], existing)
        try:
            lines = self._paid.ask(request, partial(_read, request))
        except (RefusedError, BadAnswerError) as error:
            self._paid.meter.add(refused=1)
            return replace(judgement, note=f"{str(error).rstrip('.')}, so the lines stand as they were cut.")
        facts = [_reworded(draft, line, sent) for draft, line in zip(drafts, lines, strict=True)]
        if judgement.engine == "local":  # It compared the drafts, and "the second one" touches nothing.
            facts = [self._local.compared(fact, existing) for fact in facts]
        return replace(judgement, facts=facts)


def _reworded(draft: Fact, line: Json, turn: Texts) -> Fact:
    text = line["text"]
    fact = replace(draft, text=text, topic=slug(line["topic"]), fragment=line_traits(text).fragment)
    fact = vetting.checked(vetting.traced(fact, turn))
    # A rewording that strays from its source would cost the fact its standing, so the draft is kept instead.
    has_strayed = fact.p < draft.p or (fact.source == "reply" and draft.source != "reply")
    return replace(draft, topic=fact.topic) if has_strayed else fact
