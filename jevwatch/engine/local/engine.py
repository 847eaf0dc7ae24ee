"""Find a turn's facts, then see which saved lines they restate or reverse."""

import os
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from jevwatch.engine.index import Index
from jevwatch.engine.local.candidates import Candidates, candidates
from jevwatch.engine.model import backbone
from jevwatch.engine.model.judges import relation
from jevwatch.engine.protocol import Cache, Fact, Judgement, Known, Texts

SHORTLIST = 4
_THREADS = min(os.cpu_count() or 1, 2)


class LocalEngine:
    batch = 32

    def __init__(self, cache: Cache | None = None) -> None:
        self._cache = cache
        self._index = Index([], cache)
        self._pool = ThreadPoolExecutor(_THREADS, "mark")
        self._ahead: dict[Texts, Future[Candidates]] = {}

    def look_ahead(self, turns: Sequence[Texts], existing: Sequence[Known]) -> None:
        """Finding facts does not depend on earlier turns, so it can use a second core."""
        for future in self._ahead.values():
            future.cancel()
        backbone.shared()
        self._ahead = (
            {turn: self._pool.submit(candidates, turn) for turn in dict.fromkeys(turns)} if len(turns) > 1 else {}
        )

    def candidates(self, turn: Texts) -> Candidates:
        future = self._ahead.get(turn)
        return future.result() if future else candidates(turn)

    def judge(self, turn: Texts, existing: Sequence[Known]) -> Judgement:
        p, facts = self.candidates(turn)
        facts = [self.compared(fact, existing) for fact in facts]
        return Judgement(max([p, *(fact.p for fact in facts)]), facts, "local")

    def nearest(self, text: str, existing: Sequence[Known], most: int) -> list[Known]:
        texts = [line.text for line in existing]
        if texts != self._index.texts:
            self._index = Index(texts, self._cache, self._index)
        return [existing[row] for row in self._index.nearest(text, most)]

    def compared(self, fact: Fact, existing: Sequence[Known]) -> Fact:
        """The fact, with the line that it most likely reverses and the one that it most likely restates."""
        if fact.is_foreign or not existing:
            return fact
        found = [
            (line.id, relation(line.kind, line.text, fact.text))
            for line in self.nearest(fact.text, existing, SHORTLIST)
        ]
        reverses = max(((line_id, r.reverses + r.partly) for line_id, r in found), key=lambda touch: touch[1])
        restates = max(((line_id, r.restates) for line_id, r in found), key=lambda touch: touch[1])
        return replace(fact, reverses=reverses, restates=restates)
