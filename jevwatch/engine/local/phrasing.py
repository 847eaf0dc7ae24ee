"""Make a span read as a line."""

import re

from jevwatch.text import LONGEST_LINE, one_line

_FILLER = re.compile(
    r"(?i)(?:[-–—>.,:;|)\s]+(?=\s|$)|\s+|(?:\d{1,2}|[a-c])[.):-]\s|\[(?:image #\d+|code)\]"
    r"|(?:ok(?:ay)?|hmm+|oh|ah|btw|fyi|also|and|but|so|then|please|pls"
    r"|yeah|yep|yes|alright|anyway|actually|honestly"
    r"|by the way|i think(?: that)?|i guess|i said|like i said"
    r"|as i said|i told you(?: that)?|(?:remember|note|keep in mind) that)"
    r"(?=[\s,.:!])[,.:!]*"
    r"|the (?:root )?(?:cause|problem|issue) (?:is|was) that(?=\s)"
    r"|(?:no|nope|well|right|sure|great|good|wait|again|remember|found it|done|fixed)[,.!]+(?=\s)"
    r"|(?:the )?(?:root cause|cause|problem|issue|bug|decision|decided|rule|new rule|constraint|preference"
    r"|architecture|todo|to-do"
    r"|dead[ -]end|note|reminder|remember|important|heads up|for the record|one more thing|option \w|why)"
    r"(?: ?:| [—–-])(?=\s))"
)
_DANGLING = re.compile(r"(?i)(?:[\s,;:|—–-]|\[code\]|\b(?:and|but|so|then|which)$)+$")
# What holds only on one machine, or until the next edit.
_LOCAL_DETAIL = [
    (re.compile(r"(?<![\w/.])/(?:Users|home)/[\w.-]+/"), "~/"),
    (re.compile(r"(?<!\S)@(?=[\w./-]{0,200}\.[a-z]{1,4}\b)"), ""),
    (re.compile(r" \(lines? \d+(?:[-–]\d+)?\)| (?:on|at) lines? \d+(?:[-–]\d+)?\b"), ""),
]


def as_line(span: str) -> str:
    text = one_line(re.sub(r"\n(?:- )?", " ", span)).replace(" | ", ": ")
    text = re.sub(r"(?<![\w*/.])\*(\w[^*]{0,80}?\w)\*(?![\w*/.])", r"\1", text).replace("`", "")
    for pattern, replacement in _LOCAL_DETAIL:
        text = pattern.sub(replacement, text)
    while filler := _FILLER.match(text):
        text = text[filler.end() :]
    text = re.sub(r"\.{2,}$", ".", _DANGLING.sub("", text[: 2 * LONGEST_LINE]))
    if len(text) >= LONGEST_LINE:
        text = text[: LONGEST_LINE - 1].rpartition(" ")[0].rstrip(",;:") or text[: LONGEST_LINE - 1]
        return text + "…"
    first = text.partition(" ")[0]
    if first.rstrip(",").replace("'", "").isalpha() and first.islower() and f"`{first}" not in span:
        text = text[0].upper() + text[1:]
    return text + "." if text[-1:].isalnum() and "/" not in text.rpartition(" ")[2] else text
