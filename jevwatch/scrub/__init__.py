"""Take secrets and personal numbers out of text, in time linear in its length."""

import re

from jevwatch.scrub import commands, named, people, shapes

REDACTED = "[REDACTED]"

_RULES = (shapes.find, named.find, commands.find, people.find)
# Coloured output puts these between a name and its value, and taking them out later would join a secret's halves.
_UNSEEN = re.compile(r"\x1b\[[0-9;]{0,40}[mK]|[\xad\u200b\u2060\ufeff]")


def scrub(text: str) -> str:
    """Every rule sees the whole text, so that one's redaction cannot hide a cue from another."""
    plain = _UNSEEN.sub("", text) if "\x1b" in text or not text.isascii() else text
    spans = sorted(span for rule in _RULES for span in rule(plain))
    if not spans:
        return text
    pieces: list[str] = []
    done = -1
    for start, end in spans:
        if start > done:
            pieces += plain[max(done, 0) : start], REDACTED
        done = max(done, end)
    return "".join(pieces) + plain[done:]
