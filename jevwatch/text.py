"""Keep users' text as text wherever it is shown or compared."""

import hashlib
import re
from functools import lru_cache

LONGEST_LINE = 300
"""Characters in a memory line that jevwatch writes."""
_CONTROL = r"\x00-\x08\x0b-\x1f\x7f-\x9f"
_INVISIBLE = (
    r"\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0d\ufeff\uffa0"
    r"\U000e0000-\U000e01ef"
)
_ESCAPE_CODE = r"\x1b\[[0-9;?]{0,40}[A-Za-z]"
_UNSEEN = re.compile(f"{_ESCAPE_CODE}|[{_CONTROL}{_INVISIBLE}]")
_UNPRINTABLE = re.compile(f"[{_CONTROL}{_INVISIBLE}\ud800-\udfff]")


def has_hidden_text(text: str) -> bool:
    """Whether an agent would read something here that a person looking at the rendered file would not."""
    return "<!--" in text or "-->" in text or bool(_UNSEEN.search(text))


def one_line(text: str) -> str:
    return " ".join(_UNSEEN.sub("", " ".join(text.split())).split())


def printable(text: str) -> str:
    """Safe for a terminal: control and invisible characters show as U+FFFD."""
    return _UNPRINTABLE.sub("\ufffd", text)


def well_formed(text: str) -> str:
    """Without lone surrogates, which neither SQLite nor JSON takes."""
    return text.encode(errors="replace").decode()


@lru_cache(maxsize=16384)  # Each new line is compared with all the others.
def wording(text: str) -> str:
    """Equal for two lines that differ only in case, spacing, quotes or final punctuation."""
    return " ".join(re.sub("[`'\"‘’“”]", "", text.casefold()).split()).rstrip(".!;, ")


def slug(name: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", name.lower()))[:30].rstrip("-")


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"
