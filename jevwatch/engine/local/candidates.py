"""The facts that a turn may hold, before they are compared with the saved lines."""

import re
from typing import NamedTuple

import numpy as np

from jevwatch.engine.index import terms
from jevwatch.engine.local import language, spans
from jevwatch.engine.local.marker import Marked, mark
from jevwatch.engine.local.phrasing import as_line
from jevwatch.engine.local.spans import Span
from jevwatch.engine.model import calibration, cues
from jevwatch.engine.model.judges import line_traits
from jevwatch.engine.model.windows import PREVIOUS, REPLY, USER
from jevwatch.engine.protocol import Fact, Source, Texts
from jevwatch.kinds import KINDS, REPLY_KINDS
from jevwatch.text import LONGEST_LINE

WORTH_A_LOOK = 0.05
"""Below this probability a span is not worth the other judges' time."""
_LEAST_SCORE = -1.5
_LEFT_OPEN = re.compile(
    r"(?i)(?:n'?t|not|nothing is) (?:yet )?(?:decided|settled)|undecided|not sure yet|just thinking"
)
_NEEDS_CONTEXT = re.compile(r"(?i)\b(?:go with|going with|take|pick) option [1-9a-d]\b|^(?:why|what|how)\b[^?]*\?$")
_GIVEN_UP = re.compile(
    r"(?i)\b(?:(?:i|we|^) ?tried|abandoned|reverted|rolled (?:it )?back|gave up|backed (?:it )?out)\b"
)
_SOURCES: dict[int, Source] = {PREVIOUS: "previous", USER: "user", REPLY: "reply"}


class Candidates(NamedTuple):
    p: float
    facts: list[Fact]


def evidence(texts: list[Marked]) -> list[tuple[int, Span, list[float]]]:
    """Each text's best spans, with what the calibration weighs. In a brief turn, the marks count for more."""
    worded = cues.logits(texts[USER].text, texts[REPLY].text)
    is_brief = len(texts[USER].text) + len(texts[REPLY].text) < 300
    found = []
    for role, marked in enumerate(texts):
        if not (own := spans.find(marked, _LEAST_SCORE)):
            continue
        best, has_fact = max(span.score for span in own), marked.has_fact
        for span in own:
            # What the turn as a whole shows speaks for its best span; a second fact must stand on its own marks.
            lead = own[0].fitness - span.fitness
            lead = lead and max(0.3, (lead + best - span.score) / 2)
            whole = [has_fact - lead, float(worded[role]) - lead / 2]
            alone = min(max(best - lead + 1, 0), 2) * (is_brief and role == USER)
            found.append((role, span, [best - lead, *whole, alone, role == REPLY, role == PREVIOUS]))
    return found


def candidates(turn: Texts) -> Candidates:
    texts = mark(turn)
    typed = texts[USER].text
    scored = [(calibration.probability("fact", *features), role, span) for role, span, features in evidence(texts)]
    facts: list[Fact] = []
    if is_foreign := language.is_foreign(typed):
        scored = [entry for entry in scored if entry[1] == REPLY]
    for p, role, span in sorted(scored, key=lambda entry: (entry[1] != USER, -entry[0])):
        is_second = any(fact.source == _SOURCES[role] for fact in facts)
        # A reply tells one finding several times over, so a second fact from it must be likelier still.
        if p >= ((0.2 if role == USER else 0.5) if is_second else WORTH_A_LOOK):
            fact = _fact(p**1.5 if is_second else p, role, span, texts)
            if len(fact.text) >= 8 and not any(_overlaps(fact, earlier) for earlier in facts):
                facts.append(fact)
    facts = [fact for fact in facts if not _is_mere_symptom(fact, facts)]
    if is_foreign and language.may_matter(typed):
        facts.append(Fact("decision", as_line(typed), 0.3, "user", is_foreign=True))
    for question, _, answer in (row.rpartition(" -> ") for row in turn.context.split("\n")[:8] if row):
        picked = as_line(f"{question} {answer}")
        if (p := 0.5 * (1 - line_traits(picked).kinds["none"])) >= WORTH_A_LOOK:
            facts.append(Fact("decision", picked, p, "previous", fragment=1))  # It wants rewording, so never a save.
    return Candidates(max([p for p, _, _ in scored] + [fact.p for fact in facts], default=0), facts)


def _is_mere_symptom(fact: Fact, facts: list[Fact]) -> bool:
    """A user's bug report says little beside the cause that the reply found."""
    causes = [other for other in facts if other.source == "reply" and other.kind == "bug"]
    margin = -0.2 if fact.kind == "bug" else 0
    return fact.source == "user" and any(c.p > fact.p + margin and (margin or _share(c, fact) >= 0.4) for c in causes)


def _share(one: Fact, other: Fact) -> float:
    """How many of the shorter one's key words the longer has."""
    own, theirs = set(terms(one.text)), set(terms(other.text))
    return len(own & theirs) / max(1, min(len(own), len(theirs)))


def _overlaps(fact: Fact, earlier: Fact) -> bool:
    """Whether it is an echo of a fact already taken from this turn."""
    explains_report = (earlier.source, fact.source, fact.kind) == ("user", "reply", "bug")
    if earlier.p < fact.p - 0.3 or (explains_report and (earlier.kind == "bug" or fact.p > earlier.p)):
        return False
    if fact.source == earlier.source == "reply" and {fact.kind, earlier.kind} in ({fact.kind}, {"bug", "dead-end"}):
        return True
    return _share(fact, earlier) >= (0.8 if fact.source == earlier.source else 0.4)


def _fact(p: float, role: int, span: Span, texts: list[Marked]) -> Fact:
    text = texts[role].text
    line = as_line(text[span.start : span.end])
    traits = line_traits(line)
    if traits.fragment > 0.3:  # Its subject is most often in the sentence before.
        starts = [start for start, _ in spans.sentences(text) if span.end - LONGEST_LINE < start < span.start]
        if starts and line_traits(longer := as_line(text[starts[-1] : span.end])).fragment < 0.3:
            line, traits = longer, line_traits(longer)
    votes = span.kinds + np.log([traits.kinds[kind] + 0.01 for kind in KINDS])
    votes[KINDS.index("dead-end")] += 3 * bool(_GIVEN_UP.search(line))
    kind = max(REPLY_KINDS if role == REPLY else KINDS, key=lambda kind: votes[KINDS.index(kind)])
    if _NEEDS_CONTEXT.search(line):
        traits = traits._replace(fragment=1)
    if _LEFT_OPEN.search(line):
        p /= 3
    return Fact(kind, line, p, _SOURCES[role], *traits[1:], is_foreign=language.is_foreign(line))
