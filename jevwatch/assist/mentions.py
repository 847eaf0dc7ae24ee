"""The files, symbols and packages that a line counts on being there."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jevwatch.memory.line import Memory

_URL = re.compile(r"\b\w+://\S+")
_NAME = re.compile(r"[\w@.][\w@./-]*(?<=[\w/])")
_CLAUSE_END = re.compile(r"[.!?;:](?=\s|$)|\s[—–-]\s|\b(?:but|because|so|since)\b|,(?= (?:use|prefer|always|only)\b)")
_SYMBOL = re.compile(r"[a-z][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]")
# What follows is spoken of as unwanted or gone.
_AGAINST = re.compile(
    r"\b(?:never|not|no|\w+n['’]t|dont|avoid|instead of|rather than|over|in favou?r of|ban(?:ned)?|stop(?:ped)?"
    r"|drop(?:ped)?|removed?|deleted?|replace[ds]?|renamed?|formerly|used to|away from|off"
    r"|(?:mov|migrat|switch)\w* from)\b"
)
# What follows is needed after all: "never edit X" and "no SQL outside X" both take X to exist.
_COUNTING_ON = re.compile(
    r"\b(?:edit|modify|change|touch|bypass|skip|outside|except|without|unless|in|into|inside|under|with|to|by|through"
    r"|(?<=not )(?:remove|delete|rename)|(?<=n['’]t )(?:remove|delete|rename)|(?<=never )(?:remove|delete|rename))\b"
    r"(?<!back to)(?<!used to)"
)
_SAID_TO_BE_GONE = re.compile(
    r"[`()]*(?: \w+)? (?:is|are|was|were|has been|have been|got) (?:now )?"
    r"(?:banned|forbidden|gone|removed|deleted|dropped|replaced|renamed|retired|deprecated"
    r"|not (?:allowed|used)|no longer)"
    r"|[`()]*(?: \w+)? (?:must|should|may) (?:not|never) be (?:used|imported|added|committed)"
)
_BEFORE_PACKAGE = re.compile(r"\b(?:us(?:e[sd]?|ing)|with|via|through|on|by|import|prefer|pin|keep|upgrade|chose) $")
_AFTER_PACKAGE = re.compile(r" (?:library|package|module|crate|gem|client|dependency|is used|handles|v?\d)")


class Mention(NamedTuple):
    name: str
    may_be_symbol: bool
    may_be_package: bool
    """A package's name is often a plain word, as in "all requests need a token"."""


def of(memory: Memory) -> Iterator[Mention]:
    """A dead end tells of the past, and a ban holds all the better for the thing being gone."""
    if memory.kind == "dead-end":
        return
    for clause in _CLAUSE_END.split(_URL.sub("", memory.text)):
        for match in _NAME.finditer(clause):
            name, before, after = match[0], clause[: match.start()].lower(), clause[match.end() :].lower()
            if memory.kind == "todo" or not _is_unwanted(before, after):
                is_code = before.count("`") % 2 == 1
                is_unusual = (
                    not (name if before.strip() else name[0].lower() + name[1:]).islower() or not name.isalpha()
                )
                yield Mention(
                    name,
                    may_be_symbol=bool(_SYMBOL.search(name) or after.startswith("(") or (is_code and name.istitle())),
                    may_be_package=bool(
                        is_code or is_unusual or _BEFORE_PACKAGE.search(before) or _AFTER_PACKAGE.match(after)
                    ),
                )


def _is_unwanted(before: str, after: str) -> bool:
    against = max((match.end() for match in _AGAINST.finditer(before)), default=0)
    needed = max((match.end() for match in _COUNTING_ON.finditer(before)), default=0)
    return against > needed or bool(_SAID_TO_BE_GONE.match(after))
