"""Have a language model judge turns, several in one call, and write their lines."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.policy import LIKELY, MOST_LINES
from jevwatch.engine.protocol import Fact, Known, Texts
from jevwatch.engine.remote import prompts, vetting
from jevwatch.engine.remote.excerpt import LONGEST_TEXT, excerpt, line_text, shortlist, shrinking
from jevwatch.engine.remote.metered import Metered
from jevwatch.engine.remote.service import BadAnswerError, Json, RefusedError
from jevwatch.text import slug, wording

_SURENESS = {"restates": 0.9, "reverses": 0.9, "may-reverse": LIKELY}
_LINES_A_TURN_IN_A_BATCH = 10


class Finding(NamedTuple):
    fact: Fact
    relation: str
    line: str
    """The text of the line that it touches. One from earlier in the batch has no id until it is saved."""

    def against(self, existing: Sequence[Known]) -> Fact | None:
        """None if that line does not stand: it was never saved, or has been replaced meanwhile."""
        if self.relation == "new":
            return self.fact
        words = wording(self.line)
        matches = [line for line in existing if wording(line.text) == words]
        if not matches:
            return None
        touch = min(matches, key=lambda line: line.outlives_turn).id, _SURENESS[self.relation]
        return replace(self.fact, restates=touch) if self.relation == "restates" else replace(self.fact, reverses=touch)


def _finding(given: Json, turn: Texts, lines: Mapping[str, str]) -> Finding:
    if not given["text"] or (given["relation"] != "new" and given["line"] not in lines):
        raise BadAnswerError("The engine's answer has an empty line, or names a line that it was not shown.")
    flags = float(given["always"]), float(given["personal"]), 0, float(given["planted"])
    fact = Fact(given["kind"], given["text"], given["p"], given["source"], *flags, topic=slug(given["topic"]))
    return Finding(vetting.traced(fact, turn), given["relation"], lines.get(given["line"], ""))


def _read(request: Json, turns: Sequence[Texts], saved: Mapping[str, Known], answer: Any) -> list[list[Finding]]:
    prompts.validate(answer, request["schema"])
    if [turn["id"] for turn in answer["turns"]] != [turn["id"] for turn in request["data"]["turns"]]:
        raise BadAnswerError("The engine's answer is not about the turns that it was given.")
    lines, found = {name: line.text for name, line in saved.items()}, []
    for turn, given in zip(turns, answer["turns"], strict=True):
        found.append([_finding(fact, turn, lines) for fact in given["facts"][:MOST_LINES]])
        lines |= {f"{given['id']}.{number}": finding.fact.text for number, finding in enumerate(found[-1], 1)}
    return found


class LlmJudge:
    def __init__(self, paid: Metered, local: LocalEngine, turns_a_call: int) -> None:
        self.paid, self._local, self._turns_a_call = paid, local, turns_a_call
        self._ahead: deque[tuple[Texts, list[Finding] | None]] = deque()
        """The rest of the last batch. A turn without findings is to be asked about alone."""

    def facts(self, turn: Texts, existing: Sequence[Known], following: Sequence[Texts]) -> list[Fact]:
        findings = self._from_batch(turn, existing, following[: self._turns_a_call - 1])
        if findings is None or not all(finding.against(existing) for finding in findings):
            findings = shrinking(partial(self._ask, [turn], existing))[0]
        return [fact for finding in findings if (fact := finding.against(existing))]

    def _from_batch(self, turn: Texts, existing: Sequence[Known], following: Sequence[Texts]) -> list[Finding] | None:
        if not self._ahead or self._ahead[0][0] != turn:
            if not following:
                return None
            turns = [turn, *following]
            try:
                found = self._ask(turns, existing, LONGEST_TEXT, _LINES_A_TURN_IN_A_BATCH)
                self._ahead = deque(zip(turns, found, strict=True))
            except (RefusedError, BadAnswerError):  # One turn's content must not decide the fate of the others.
                self._ahead = deque((each, None) for each in turns)
        return self._ahead.popleft()[1]

    def _ask(
        self, turns: Sequence[Texts], existing: Sequence[Known], most_chars: int, most_lines: int
    ) -> list[list[Finding]]:
        near = dict.fromkeys(line for turn in turns for line in shortlist(turn, existing, self._local, most_lines))
        saved = {f"m{number}": line for number, line in enumerate(near, 1)}
        sent = [excerpt(turn, self._local, most_chars) for turn in turns]
        shown = [{"id": name, "kind": line.kind, "text": line_text(line)} for name, line in saved.items()]
        request = prompts.judging(sent, shown, existing)
        return self.paid.ask(request, partial(_read, request, sent, saved))
