"""How text is laid out for the backbone. Training and use share this, so they cannot drift apart."""

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

CLS, SEP = 101, 102
ROLES = 4
_WORD = re.compile(r"\S{1,200}|\n")
_PART = re.compile(r"[A-Z]{2,40}(?![a-z]{2})|[A-Z]?[^\W\dA-Z_]{1,40}|\d{1,20}|[^\s`]|\n")  # Identifiers come apart.
MOST_TOKENS = 96  # For each side of a pair, and for a line or prompt alone.
_CHARS_PER_TOKEN = 12  # Far above the real mean, so cutting text first loses no token.


@dataclass(frozen=True, slots=True)
class Sequence:
    """Token ids, each with a role that selects a learned embedding."""

    ids: list[int]
    roles: list[int]


class Tokens:
    def __init__(self, path: Path) -> None:
        self._tokenizer = Tokenizer.from_file(path).compile()
        self._word = lru_cache(maxsize=8192)(self._encode_word)

    def _encode_word(self, word: str) -> list[int]:
        text = "¶" if word == "\n" else word.replace("`", "")
        return self._tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids

    def split(self, text: str, ends: int = 3) -> tuple[list[int], list[tuple[int, int]]]:
        """Token ids, and where each token's word stands in the text. Of a path, URL or hash, `ends` tokens a side."""
        ids: list[int] = []
        places: list[tuple[int, int]] = []
        for word in _WORD.finditer(text):
            pieces = self._word(word[0])
            if len(pieces) > 2 * ends:
                pieces = pieces[:ends] + pieces[-ends:]
            ids += pieces
            places += [word.span()] * len(pieces)
        return ids, places

    def _head(self, text: str) -> list[int]:
        return self.split(text[: MOST_TOKENS * _CHARS_PER_TOKEN], ends=16)[0][:MOST_TOKENS]

    def single(self, text: str, role: int = 0) -> Sequence:
        ids = [CLS, *self._head(text), SEP]
        return Sequence(ids, [role] * len(ids))

    def pair(self, first: str, second: str) -> Sequence:
        """Roles tell the sides apart and flag the words that both share, which a small model learns slowly."""
        sides = [_PART.findall(text[: MOST_TOKENS * _CHARS_PER_TOKEN]) for text in (first, second)]
        stems = [[_stem(part) for part in parts] for parts in sides]
        ids, roles = [CLS], [0]
        for side, parts in enumerate(sides):
            others = set(stems[1 - side]) - {""}
            flagged = [
                (token, side + 2 * (stem in others))
                for part, stem in zip(parts, stems[side], strict=True)
                for token in self._word(part)
            ][:MOST_TOKENS]
            ids += [*(token for token, _ in flagged), SEP]
            roles += [*(role for _, role in flagged), side]
        return Sequence(ids, roles)


def _stem(part: str) -> str:
    """Crude, and empty for punctuation."""
    return part.lower().removesuffix("ing").removesuffix("ed").rstrip("es")[:6] if part.isalnum() else ""
