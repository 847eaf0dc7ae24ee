"""One line of JEVMEM.md, in the format shared with jevmem."""

import re
from typing import NamedTuple

from jevwatch.kinds import KINDS
from jevwatch.text import digest, one_line, wording

_STATES = ("superseded", "retired")
_TAGS = "|".join((*KINDS, *_STATES)).replace("dead-end", "dead[ _-]?end")
_START = re.compile(rf"\s*(?:[-*+•–—]|\d{{1,4}}[.)])\s*\[\s*({_TAGS})\s*\](?![(\[]):?", re.IGNORECASE)
_ARROW = re.compile(r"(?:^| )→ id:([A-Za-z0-9]+)$")
_LEADING_TAGS = re.compile(
    rf"(?:[-*] )?(?:\[(?:{_TAGS}|stale\?|rules?|notes?|fact|memory|reminder|fyi|fixme)\]:? ?)+", re.IGNORECASE
)
_KEYS = ("id", "ts", "conf", "by", "stale", "was", "retired", "always")
_STALE = "[stale?]"


class Memory(NamedTuple):
    id: str
    kind: str
    text: str
    ts: str = ""
    """Empty on a line typed by hand."""
    conf: str = "1.00"
    by: str = ""
    stale: str = ""
    was: str = ""
    retired: str = ""
    always: bool = False
    unknown: str = ""
    """Keys of other tools, kept as found."""

    @property
    def live(self) -> bool:
        return self.kind not in _STATES and not self.by

    def superseded_by(self, other: str) -> "Memory":
        return self._replace(kind="superseded", by=other)

    def retired_at(self, ts: str) -> "Memory":
        return self._replace(kind="retired", was=self.kind, retired=ts)


def make_id(seed: str) -> str:
    """Six characters that depend on the seed alone, so that doing a write again cannot add a second line."""
    number = int(digest(seed), 16)
    return "".join("0123456789abcdefghijklmnopqrstuvwxyz"[number // 36**place % 36] for place in range(6))


def fit_text(text: str) -> str:
    """Text that can forge neither a mark, a comment nor another line."""
    text = one_line(text)
    if (tags := _LEADING_TAGS.match(text)) and tags.end() < len(text):
        text = text[tags.end() :]
    text = text.replace("<!--", "<! --").replace("-->", "-- >")
    return re.sub(r"(?i)^\[(stale\?)\]", r"(\1)", text).replace("→ id:", "-> id:")


def parse(raw: str) -> Memory | None:
    """The memory on this line. One typed by hand gets an id made from its words."""
    start = _START.match(raw)
    if not start:
        return None
    kind = start[1].lower()
    text, tokens = raw[start.end() :].strip(), []
    before, opened, comment = text.rpartition("<!--")
    if opened and comment.endswith("-->") and ">" not in comment[:-3]:
        found = comment[:-3].split()
        if any(token.lower().startswith(("id:", "ts:")) for token in found):
            text, tokens = before, found
    keys = {key.lower(): value for key, colon, value in (token.partition(":") for token in tokens) if colon}
    text = " ".join(text.split())
    if is_stale := text[: len(_STALE)].lower() == _STALE:
        text = text[len(_STALE) :].lstrip()
    if arrow := "→" in text and _ARROW.search(text):
        text = text[: arrow.start()]
    if not text and not keys.get("id"):
        return None
    return Memory(
        id=keys.get("id") or make_id(wording(text)),
        kind="dead-end" if kind.startswith("dead") else kind,
        text=text,
        ts=keys.get("ts", ""),
        conf=keys.get("conf", "0.00" if tokens else "1.00"),
        by=keys.get("by") or (arrow[1] if arrow else ""),
        stale=keys.get("stale") or ("0.00" if is_stale else ""),
        was=keys.get("was", ""),
        retired=keys.get("retired", ""),
        always=keys.get("always") == "1",
        unknown=" ".join(token for token in tokens if token.partition(":")[0].lower() not in _KEYS),
    )


def render(memory: Memory) -> str:
    values = memory._asdict() | {"ts": memory.ts or "1970-01-01T00:00:00.000Z", "always": int(memory.always)}
    comment = " ".join(filter(None, [*(f"{key}:{values[key]}" for key in _KEYS if values[key]), memory.unknown]))
    stale = f"{_STALE} " if memory.stale else ""
    arrow = f" → id:{memory.by}" if memory.by.isalnum() else ""
    return f"- [{memory.kind}] {stale}{memory.text}{arrow}  <!-- {comment} -->"
