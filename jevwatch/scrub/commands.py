"""Secrets that are told by their place in a command, a header or a statement."""

import re
from collections.abc import Iterator

from jevwatch.scrub.values import Span, is_placeholder, is_unlike_words

_VALUE = r"""(?:"([^"\n]{1,500}+)"|'([^'\n]{1,500}+)'|([^\s"'`]++))"""
_OPTIONS = r"\b[^\n|;]{0,200}?[ ]"
_PLACES = {
    ("mysql", "mariadb"): rf"(?:mysql|mariadb)[a-z-]{{0,10}}{_OPTIONS}(?-i:-p){_VALUE}",
    ("sshpass", "login", "mongo", "sqlcmd"): (
        rf"(?:sshpass|(?:docker|podman|registry|az|oc|cf) login|mongo[a-z]{{0,7}}|sqlcmd){_OPTIONS}"
        rf"-p ?(?![\d:]++\s){_VALUE}"
    ),
    ("redis-cli",): rf"redis-cli{_OPTIONS}-a {_VALUE}",
    ("curl",): rf"""curl{_OPTIONS}(?:-u ?|--user[ =])["']?[^\s:]{{0,100}}+:([^\s"'`]++)""",
    ("identified",): r"identified (?:with \w{1,40} )?by '([^'\n]{1,500}+)'",
    ("authorization",): (
        r"""authorization\\?["']?\]? ?[:=,] ?\\?["']?(?:basic|bearer|token|bot|api-?key) ([\w.~+/=:-]{8,}+)"""
    ),
    ("cookie",): r"""cookie["']?: ?["']?([\w.-]{1,100}+=[^\s;"']{6,}+(?:; ?[\w.-]{1,100}+=[^\s;"']++)*+)""",
    ("@tcp(",): r":([^\s:]{1,100})@tcp\(",
}
_PATTERNS = {cues: re.compile(pattern, re.IGNORECASE) for cues, pattern in _PLACES.items()}
_LOGIN = re.compile(
    r"(?i)(?:log ?in|cred(?:ential)?s)(?: with| as| is| are|:) [\w.@+-]{1,64}+ ?[/:] ?([^\s\"'`,]{6,100}+)"
)


def find(text: str) -> Iterator[Span]:
    small = text.lower()
    for cues, pattern in _PATTERNS.items():
        if any(cue in small for cue in cues):
            for match in pattern.finditer(text):
                if not is_placeholder(match[match.lastindex or 0]):
                    yield match.span(match.lastindex or 0)
    if "login" in small or "log in" in small or "cred" in small:
        yield from (match.span(1) for match in _LOGIN.finditer(text) if is_unlike_words(match[1]))
