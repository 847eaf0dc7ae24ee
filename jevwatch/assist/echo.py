"""Keep personal lines out of projects' files. An agent that was given one may well say it back."""

from dataclasses import replace

from jevwatch.engine.index import terms
from jevwatch.engine.model import files
from jevwatch.engine.model.judges import relation
from jevwatch.engine.policy import POSSIBLE, Ruling, Verdict
from jevwatch.engine.protocol import Fact
from jevwatch.memory.line import Memory
from jevwatch.notebook.personal import Personal
from jevwatch.store.db import Db
from jevwatch.text import wording

_SHARED_WORDS = 0.6
_SHORTLIST = 4


def overlap(text: str, line: str) -> float:
    """The share of the shorter one's key words that both have."""
    own, other = set(terms(text)), set(terms(line))
    return len(own & other) / max(3, min(len(own), len(other)))


def _echoed(fact: Fact, lines: list[Memory]) -> Memory | None:
    """The user may overrule a personal line for one project in much the same words. An agent gets no such benefit."""
    is_users = fact.source == "user"
    lines = [line for line in lines if line.text and (line.live or not is_users)]
    for line in lines:
        words, said = wording(line.text), wording(fact.text)
        if words == said or (not is_users and (words in said or overlap(fact.text, line.text) >= _SHARED_WORDS)):
            return line
    near = {line: overlap(fact.text, line.text) for line in lines if files.is_ready()}
    for line in sorted(near, key=lambda line: -near[line])[:_SHORTLIST]:
        if near[line] <= (_SHARED_WORDS / 2 if is_users else 0):
            break
        found = relation(line.kind, line.text, fact.text)
        if found.restates + (0 if is_users else found.detail) >= POSSIBLE:
            return line
    return None


def screened(verdict: Verdict, db: Db) -> Verdict:
    """The verdict, with each fact that repeats a personal line skipped. Done here, so no remote engine gets them."""
    lines = Personal(db).memories()
    rulings = [
        Ruling(ruling.fact, "skip", "it says what a personal line says", duplicate_of=line.id)
        if ruling.action != "skip" and (line := _echoed(ruling.fact, lines))
        else ruling
        for ruling in verdict.rulings
    ]
    return replace(verdict, rulings=sorted(rulings, key=lambda ruling: ruling.action == "skip"))
