"""Find a turn's facts, then see which saved lines they restate or reverse."""

import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from jevwatch.engine.index import Index
from jevwatch.engine.local.candidates import Candidates, candidates
from jevwatch.engine.local.comparing import SHORTLIST, compared
from jevwatch.engine.model import backbone
from jevwatch.engine.protocol import Cache, Fact, Judgement, Known, Texts

_THREADS = min(os.cpu_count() or 1, 2)


class LocalEngine:
    batch = 128

    def __init__(self, cache: Cache | None = None) -> None:
        self._cache = cache
        self._index = Index([], cache)
        self._pool = ThreadPoolExecutor(_THREADS, "mark")
        self._ahead: dict[Texts, Future[Candidates]] = {}

    def look_ahead(self, turns: Sequence[Texts], existing: Sequence[Known]) -> None:
        """Finding facts does not depend on earlier turns, so it can use a second core."""
        begun = {turn: future for turn, future in self._ahead.items() if not future.cancel()}
        backbone.shared()
        if len(turns) == 1:  # Most often a live turn, after which the replay goes on with what was begun.
            self._ahead = {turn: future for turn, future in begun.items() if turn != turns[0]}
        else:
            self._ahead = {
                turn: begun.get(turn) or self._pool.submit(candidates, turn) for turn in dict.fromkeys(turns)
            }

    def candidates(self, turn: Texts) -> Candidates:
        future = self._ahead.get(turn)
        return future.result() if future else candidates(turn)

    def judge(self, turn: Texts, existing: Sequence[Known]) -> Judgement:
        p, facts = self.candidates(turn)
        facts = [self.compared(fact, existing) for fact in facts]
        return Judgement(max([p, *(fact.p for fact in facts)]), facts, "local")

    def shortlist(self, text: str, existing: Sequence[Known], most: int = SHORTLIST) -> list[tuple[Known, float]]:
        """The nearest lines, with their cosines."""
        texts = [line.text for line in existing]
        if texts != self._index.texts:
            self._index = Index(texts, self._cache, self._index)
        return [(existing[row], cosine) for row, cosine in self._index.nearest(text, most)]

    def nearest(self, text: str, existing: Sequence[Known], most: int) -> list[Known]:
        return list(existing) if len(existing) <= most else [line for line, _ in self.shortlist(text, existing, most)]

    def compared(self, fact: Fact, existing: Sequence[Known]) -> Fact:
        return fact if fact.is_foreign or not existing else compared(fact, self.shortlist(fact.text, existing))
