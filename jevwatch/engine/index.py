"""Find the lines nearest to a text, by meaning and by words."""

import hashlib
import math
import re
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from jevwatch.engine.model import backbone, files
from jevwatch.engine.model.backbone import WIDTH, Floats
from jevwatch.engine.protocol import Cache
from jevwatch.text import digest

LINE, QUERY = range(2)
_STOP = frozenset(
    "a about after all also always an and any are as at be because been before but by can could did do does "
    "don dont for from get had has have how i if in into is it its just let lets make me more must my need "
    "never no not now of on one only or our out please should so than that the their them then there these "
    "they this to too up us use used uses using want was we were what when where which who why will with "
    "would you your".split()
)
_TERM = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
_SUFFIX = re.compile(r"(?<=...)(?:ations?|ments?|ing|ies|ed|es|e|y|(?<!s)s)$")


@lru_cache(maxsize=8192)
def terms(text: str) -> tuple[str, ...]:
    """Stemmed key words, with paths and identifiers taken apart."""
    words = (word.lower() for word in _TERM.findall(text))
    return tuple({sys.intern(_SUFFIX.sub("", word)): None for word in words if len(word) > 1 and word not in _STOP})


def crowd(lines: int) -> float:
    """A feature for the number of lines searched, held to the range that the calibration has seen."""
    return math.log(min(max(lines, 10), 400) / 40)


def blended(meaning: Floats, words: ArrayLike) -> Floats:
    """What lines are shortlisted by: the cosine, with a little for each of up to three shared words."""
    scores: Floats = meaning + 0.05 * np.minimum(words, 3)
    return scores


def embed(text: str, role: int) -> Floats:
    model = backbone.shared()
    mean = model.states("recall", model.tokens.single(text, role)).mean(axis=0)
    vector: Floats = mean / np.linalg.norm(mean)
    return vector


@cache
def _weights_version() -> str:
    return hashlib.sha256((files.SHIPPED / "recall.safetensors").read_bytes()).hexdigest()[:8]


class Index:
    """Over one list of lines. Vectors are filled in by `fill`; a line without one is still found by its words."""

    def __init__(self, texts: Sequence[str], store: Cache | None, earlier: "Index | None" = None) -> None:
        self.texts, self._store = texts, store
        self._lock = threading.Lock()
        filled = {earlier.texts[row]: row for row in np.flatnonzero(earlier._vectors[:, 0]).tolist()} if earlier else {}
        self._missing = [row for row, text in enumerate(texts) if text not in filled]
        self._vectors: Floats = np.zeros((len(texts), WIDTH), np.float32)
        if earlier and filled:
            self._vectors = earlier._vectors[[filled.get(text, 0) for text in texts]]
            self._vectors[self._missing] = 0
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, text in enumerate(texts):
            for term in terms(text):
                self._rows[term].append(row)

    @property
    def is_full(self) -> bool:
        return not self._missing

    def fill(self, seconds: float = math.inf, first: str = "") -> None:
        """Work for about that long, starting with the lines that share most words with `first`."""
        deadline = time.monotonic() + seconds
        if first and self._missing:
            shared = self.by_words(first)
            with self._lock:
                self._missing.sort(key=lambda row: shared[row])
        while self._missing and time.monotonic() < deadline:
            with self._lock:
                if self._missing:
                    self._vectors[self._missing[-1]] = self._vector(self.texts[self._missing[-1]])
                    self._missing.pop()

    def _vector(self, text: str) -> Floats:
        key = f"vector {_weights_version()} {digest(text)}"
        if not (self._store and (data := self._store.get(key))):
            data = embed(text, LINE).astype(np.float16).tobytes()
            if self._store:
                self._store.put(key, data)
        return np.frombuffer(data, np.float16).astype(np.float32)

    def by_meaning(self, query: Floats) -> Floats:
        """Cosines. Not a matrix product: that would wake a pool of BLAS threads."""
        cosines: Floats = np.einsum("lw,w->l", self._vectors, query)
        return cosines

    def by_words(self, text: str) -> Floats:
        """The shared key words, each weighing from 0, if every line has it, to 1, if only this one does."""
        scores = np.zeros(len(self.texts), np.float32)
        size = len(self.texts) + 20  # In a short list every word is rare, which says little.
        for term in terms(text):
            if rows := self._rows.get(term):
                scores[rows] += math.log(size / len(rows)) / math.log(size)
        return scores

    def nearest(self, text: str, most: int) -> list[tuple[int, float]]:
        """Rows, with their cosines."""
        self.fill()
        cosines = self.by_meaning(embed(text, QUERY))
        rows = np.argsort(-blended(cosines, self.by_words(text)))[:most]
        return [(int(row), float(cosines[row])) for row in rows]
