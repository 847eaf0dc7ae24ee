"""Decide each statement with the local judges and the usual policy, and write what is to be saved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from jevwatch import clock
from jevwatch.assist import echo
from jevwatch.capture.existing import scrubbed_line
from jevwatch.capture.importing import passages, statements
from jevwatch.capture.importing.sources import Source
from jevwatch.capture.importing.statements import Statement
from jevwatch.config import repository, user
from jevwatch.engine import policy
from jevwatch.engine.local import language
from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.model.judges import line_traits
from jevwatch.engine.policy import Ruling
from jevwatch.engine.protocol import Fact, Judgement, Known
from jevwatch.kinds import KINDS
from jevwatch.memory.line import Memory, fit_text, make_id
from jevwatch.notebook import Notebook
from jevwatch.store import inbox
from jevwatch.text import LONGEST_LINE, wording

_SHARED_WORDS = 0.5
_CURATED_ODDS = 10
"""Someone chose to write these down, so each is far likelier to last than a sentence of a chat."""


class Outcome(NamedTuple):
    source: Source
    row: int
    ruling: Ruling


def _line_id(text: str) -> str:
    """From the words alone, so that two teammates who import one file write lines that a merge folds."""
    return make_id(wording(text))


def _fact(statement: Statement) -> Fact:
    text, heading = statement.text, statement.heading
    traits = line_traits(text)
    kind = statement.kind or max(KINDS, key=traits.kinds.__getitem__)
    lasting = _CURATED_ODDS * (1 - traits.kinds["none"])
    p = 1 if statement.kind else lasting / (lasting + traits.kinds["none"])
    fragment = traits.fragment
    if heading and fragment >= policy.LIKELY and ": " not in text:
        text = fit_text(f"{heading}: {text}")
        fragment = line_traits(text).fragment
    return Fact(
        kind, text, p, "user", traits.always, traits.personal, fragment, traits.planted, language.is_foreign(text)
    )


def _known(notebook: Notebook) -> list[Known]:
    """Every line that there is or was. A file on disk may be years old, so it brings none of them back."""
    known = [
        Known(m.id, m.kind if m.live else "decision", scrubbed_line(m.text), outlives_turn=not m.live)
        for m in notebook.memories()
    ]
    said = {(line.id, line.text) for line in known}
    records = [r for r in notebook.records().values() if r.state != "writing" and (r.id, r.text) not in said]
    return known + [Known(record.id, record.kind, record.text, outlives_turn=True) for record in records]


class _Judge:
    def __init__(self, notebook: Notebook, every_fact: Sequence[Fact]) -> None:
        self._notebook, self._engine = notebook, LocalEngine()
        self._settings = repository.tightened(user.load().settings, notebook.checkout.keeper)
        known, ours = _known(notebook), {_line_id(fact.text) for fact in every_fact}
        self._taken = {key: line.id for line in known for key in (line.id, _line_id(line.text))}
        # Lines from an earlier import of these files join in the same order as then, so a repeat rules the same.
        self._rivals = [line for line in known if not {line.id, _line_id(line.text)} & ours]

    def file(self, facts: Sequence[Fact], doubt: str) -> Iterator[Ruling]:
        """Neighbours in one file are alike on purpose, so only their very words make them duplicates."""
        kept = []
        for fact in facts:
            ruling, key = self._ruling(fact, doubt), _line_id(fact.text)
            if ruling.action == "save" or key in self._taken:
                kept.append(Known(self._taken.setdefault(key, key), fact.kind, fact.text))
            yield ruling
        self._rivals += kept

    def _ruling(self, fact: Fact, doubt: str) -> Ruling:
        db, project = self._notebook.db, self._notebook.project
        if same := self._taken.get(_line_id(fact.text)):
            return Ruling(fact, "skip", "a line says this, or once did", duplicate_of=same)
        if inbox.state_of(db, project, fact.text):
            return Ruling(fact, "skip", "it was sent for review before")
        fact = self._engine.compared(fact, self._rivals)
        # A terse item gives the model little to go on, so its word counts only where the key words bear it out.
        alike = [line for line in self._rivals if echo.overlap(fact.text, line.text) >= _SHARED_WORDS]
        if not any(fact.restates and line.id == fact.restates[0] for line in alike):
            fact = replace(fact, restates=None)
        if any(fact.reverses and line.id == fact.reverses[0] and line.outlives_turn for line in self._rivals):
            fact = replace(fact, reverses=None)  # To contradict a dead line is no fault.
        verdict = policy.decide(Judgement(fact.p, [fact], "local"), self._rivals, self._settings)
        (ruling,) = echo.screened(verdict, db).rulings
        doubts = doubt, ruling.replaces and "it may reverse a line", len(fact.text) > LONGEST_LINE and "it is too long"
        if ruling.action == "save" and (reason := next(filter(None, doubts), None)):
            return replace(ruling, action="review", reason=str(reason))
        return ruling


def plan(notebook: Notebook, sources: Sequence[Source]) -> Iterator[Outcome]:
    """Changes nothing. Every file is read before any is judged, so a bad one stops the import at its start."""
    files = {}
    for source, text in [(source, source.read()) for source in sources]:
        if passages.front_matter(text).get("type") == "user":  # Claude's notes on who the user is.
            source = source._replace(doubt="it is about you, and the file gets committed")
        files[source] = [(statement.row, _fact(statement)) for statement in statements.of(text)]
    judge = _Judge(notebook, [fact for found in files.values() for _, fact in found])
    for source, found in files.items():
        for ruling, (row, _) in zip(judge.file([fact for _, fact in found], source.doubt), found, strict=True):
            yield Outcome(source, row, ruling)


def carry_out(notebook: Notebook, ruling: Ruling) -> None:
    fact, now = ruling.fact, clock.stamp()
    if ruling.action == "save":
        line = Memory(_line_id(fact.text), fact.kind, fact.text, now, f"{fact.p:.2f}", always=ruling.is_always_on)
        notebook.add(line, "import")
    elif ruling.action == "review":
        where = str(notebook.project), str(notebook.checkout.root), "", now
        inbox.add(notebook.db, inbox.Item(*where, fact.kind, fact.text, ruling.reason, ruling.replaces or ""))
