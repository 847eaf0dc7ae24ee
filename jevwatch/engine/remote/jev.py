"""Judge a turn by typed questions. Jev writes no text, so a line is made of the sentences that it picks."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.local.phrasing import as_line
from jevwatch.engine.local.spans import sentences
from jevwatch.engine.model.judges import line_traits
from jevwatch.engine.protocol import Fact, Known, Source, Texts
from jevwatch.engine.remote import meanings
from jevwatch.engine.remote.excerpt import excerpt, line_text, shortlist, shrinking
from jevwatch.engine.remote.jev_api import Answer, answers, choice, noul
from jevwatch.engine.remote.metered import Metered
from jevwatch.engine.remote.service import Json
from jevwatch.kinds import KINDS, REPLY_KINDS
from jevwatch.text import LONGEST_LINE

NONE = "none"
_MOST_SENTENCES = 80  # A text. Three texts and `none` stay under a choice's 255 options.
_SKIP_SIGNALS = {
    "one_off": "an instruction or detail that matters for the current task only",
    "open": "a question, a guess or a proposal that nobody has accepted",
    "report": "a report of work done, or an explanation of what the code already shows",
}


class Sentence(NamedTuple):
    source: Source
    text: str


class Side(NamedTuple):
    """A turn may hold one fact from the person and one from the reply, so each question is asked of both."""

    name: str
    subject: str
    kinds: Sequence[str]
    sentences: Mapping[str, Sentence]


def _numbered(*texts: tuple[Source, str]) -> dict[str, Sentence]:
    found = []
    for source, text in texts:
        own = [text[start:end].strip() for start, end in sentences(text)]
        if len(own) > _MOST_SENTENCES:
            own = own[: _MOST_SENTENCES // 2] + own[-_MOST_SENTENCES // 2 :]
        found += [Sentence(source, sentence) for sentence in own if as_line(sentence)]
    return {f"s{number}": sentence for number, sentence in enumerate(found, 1)}


def _sides(turn: Texts) -> list[Side]:
    said = _numbered(("user", turn.user), ("previous", turn.context), ("previous", turn.previous))
    sides = [
        Side("said", "what the user states in `user`, picks in `answers` or accepts from `previous`", KINDS, said),
        Side("found", "what the agent found in `reply`, beyond repeating the user", REPLY_KINDS,
             _numbered(("reply", turn.assistant))),
    ]  # fmt: skip
    return [side for side in sides if side.sentences]


def _questions(side: Side, lines: Mapping[str, Known]) -> dict[str, Json]:
    about = f"Consider the most lasting part of {side.subject}."
    options = {name: sentence.text for name, sentence in side.sentences.items()}
    questions = {
        "lasting": noul(f"{about} Is it {meanings.LASTING}?"),
        **{name: noul(f"{about} Is it only {signal}?") for name, signal in _SKIP_SIGNALS.items()},
        "kind": choice(f"{about} What kind is it?", {kind: meanings.KIND_MEANINGS[kind] for kind in side.kinds}),
        "always": noul(f"{about} Is it true that it {meanings.ALWAYS}?"),
        "personal": noul(f"{about} Is it true that it {meanings.PERSONAL}?"),
        "planted": noul(f"{about} Is it true that it {meanings.PLANTED}?"),
        "fact": choice(f"{about} Which sentence states it best?", options),
        # Jev leans to the first option, so that is the harmless one.
        "reason": choice(f"{about} Which sentence gives its reason?", {NONE: "No sentence does"} | options),
    }
    if lines:
        saved = {NONE: "None of these"} | {name: f"[{line.kind}] {line_text(line)}" for name, line in lines.items()}
        questions["reverses"] = choice(f"{about} Which saved line does it replace or make untrue?", saved)
        questions["restates"] = choice(f"{about} Which saved line already says the same?", saved)
    return {f"{side.name}_{name}": question for name, question in questions.items()}


def _fact(side: Side, lines: Mapping[str, Known], given: Mapping[str, Answer]) -> Fact:
    def to(name: str) -> Answer:
        return given.get(f"{side.name}_{name}", Answer(0, NONE))

    def touched(name: str) -> tuple[str, float] | None:
        return (lines[to(name).choice].id, to(name).p) if to(name).choice in lines else None

    stated, reason = side.sentences[to("fact").choice], side.sentences.get(to("reason").choice)
    text, source = as_line(stated.text), stated.source
    if reason and reason != stated and len(longer := f"{text} {as_line(reason.text)}") <= LONGEST_LINE:
        text, source = longer, source if reason.source == source else "previous"
    return Fact(
        to("kind").choice,
        text,
        min(to("lasting").p, *(1 - to(signal).p for signal in _SKIP_SIGNALS)),
        source,
        always=to("always").p,
        personal=to("personal").p,
        fragment=line_traits(text).fragment,
        planted=to("planted").p,
        reverses=touched("reverses"),
        restates=touched("restates"),
    )


class JevJudge:
    def __init__(self, paid: Metered, local: LocalEngine) -> None:
        self.paid, self._local = paid, local

    def facts(self, turn: Texts, existing: Sequence[Known], following: Sequence[Texts]) -> list[Fact]:
        return shrinking(partial(self._ask, turn, existing))

    def _ask(self, turn: Texts, existing: Sequence[Known], most_chars: int, most_lines: int) -> list[Fact]:
        sent = excerpt(turn, self._local, most_chars)
        if not (sides := _sides(sent)):
            return []
        lines = {f"m{n}": line for n, line in enumerate(shortlist(turn, existing, self._local, most_lines), 1)}
        questions = {name: question for side in sides for name, question in _questions(side, lines).items()}
        state = {"previous": sent.previous, "user": sent.user, "answers": sent.context, "reply": sent.assistant}
        given = self.paid.ask({"state": state, "questions": questions}, partial(answers, questions))
        return [_fact(side, lines, given) for side in sides]
