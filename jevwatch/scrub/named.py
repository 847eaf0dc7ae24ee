"""Values that follow a name such as DB_PASSWORD, in code, in config or in a sentence."""

import re
import string
from collections.abc import Iterator

from jevwatch.scrub.values import Span, is_code, is_placeholder, is_random, is_unlike_words

_SMALL = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_CUE = re.compile(
    r"pass(?:word|wd|phrase|code|wort)?|pwd?|psk|pin|secret|token|key|cred(?:ential)?|auth|salt|sig(?:nature)?"
    r"|session_?id|mnemonic|bearer"
)
_BEFORE = re.compile(r"[A-Za-z0-9_.-]{0,40}")
_LINK = re.compile(
    r"""(?P<rest>[A-Za-z0-9_-]{0,30}+)(?:\\?["'`\]*]){0,3}+
    (?:(?P<field>\s{1,40}+value:[ ]|[ ]value=|,\s{0,40}+"value":[ ]?|>(?=[^<\n]{1,200}+</))
      |(?P<sets>[ \t]{0,40}+(?::[ ]?&?(?:str|string|String)[ ]?=|=>|[:?]?=(?!=)|%3[dD])[ \t]{0,40}+)
      |(?P<colon>[ \t]{0,40}+[:：](?!:)\*{0,2}+[ \t]{0,40}+(?:[|>]-?\r?\n[ \t]{1,40}+)?)
      |(?P<argument>(?:\(|(?<=["']),[ ]?)(?=["']))
      |(?P<said>(?:[ ](?:for|of|on|to|in)(?:[ ][\w.@-]{1,30}+){1,4}?)?
         (?:(?:[ ](?:is|was|are|to|be|should[ ]be|will[ ]be)|'s)(?:[ ](?:now|still|just|set[ ]to))?:?|:)\s{1,4}+)
      |(?P<beside>[ \t]{1,40}+(?:(?:\||->|→|-|—)[ ]{1,40}+)?|:?\r?\n)
    )(?P<newline>(?<=:)\r?\n{1,2}+[ \t]{0,40}+)?""",
    re.VERBOSE,
)
_QUOTED = re.compile(
    r"""[bru]?(?:\\"(.{1,500}?)\\"|"{1,3}+((?:[^"\\\n]|\\.){1,500}+)"|'([^'\n]{1,500}+)'"""
    r"""|`([^`\n]{1,500}+)`|“([^”\n]{1,500}+)”)"""
)
_BARE = r"""(?:[^\s"'`,;&<\\]|[,;&<'](?![\s"/]|[\w -]{1,30}=|$)|\\(?![nr"]))"""
_OPENING, _WHOLE = re.compile(rf"""["'`]?({_BARE}{{1,100}}+)"""), re.compile(f"{_BARE}*+")
_LINE_END, _CLAUSE_END = re.compile(r"[ \t]{0,40}(?:[\r\n#]|$)"), re.compile(r"""[.,;]?(?:[\r\n"'`)]|$)|[.,;] """)
_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

_PASSWORD = re.compile(r".*(?:password|passwd|passphrase|passcode|passwort)|(?:db|pg|ssh|store|key)?(?:pass|pwd?)|psk")
_SECRET = re.compile(
    r".*(?:secret|token|credential)|cred|mnemonic"
    r"|(?:api|access|secret|private|signing|encryption|master|license|auth|app|account|client|service)key"
)
_MAYBE = re.compile(r"key|auth|salt|sig|signature|sessionid|bearer|pin")
_OF_DATA = frozenset(
    "primary foreign sort partition cache unique composite idempotency hash range row object lookup group routing "
    "join dedup dedupe public pub map storage query translation shard index cursor page next continuation "
    "design max".split()
)
"""Before `key` or `token`, these make it no secret."""
_ABOUT = frozenset(
    "id ids ttl url uri path file dir name names type length len size count limit expiry expires timeout field header "
    "prefix version algorithm endpoint service policy regex pattern error at arn ref env var".split()
)
"""A name that ends in one of these tells something about a secret."""
_ORDINARY = re.compile(
    r"(?i)str|string|text|int|number|bool|boolean|bytes|any|varchar|secretstr|optional|yes|no|on|off|empty|blank|wrong"
    r"|(?:in)?(?:correct|valid|secure)|weak|strong|short|long|fine|ok|okay|right|unset|set|sent|gone|there|here|same|bad"
    r"|good|new|old|hidden|shown|kept|lost|stale|reset|unknown|mandatory|plaintext|bcrypt|scrypt|read|write|inherit"
    r"|include|omit|same-origin|random|present|absent|public|private|enough|login|tokens?|key"
    r"|(?:[a-z]+_)*(?:password|passwd|pwd|secret|token|key|credential)s?(?:_[a-z]+)+"
    r"|(?:[a-z]+_)+(?:password|passwd|pwd|secret|token|key|credential)s?"
)
_DESCRIBES = re.compile(r"[A-Za-z]+(?:ed|ing|ble|ly|ive|al)")


def find(text: str) -> Iterator[Span]:
    small = text.lower() if text.isascii() else text.translate(_SMALL)  # `lower` can change the length.
    done = 0
    for cue in _CUE.finditer(small):
        if cue.start() < done or _is_inside_a_word(text, cue.end()) or not (link := _LINK.match(text, cue.end())):
            continue
        if (rank := _rank(text, cue, link)) and (span := _secret(text, link, *rank)):
            yield span
            done = span[1]


def _is_inside_a_word(text: str, end: int) -> bool:
    after = text[end : end + 2].removeprefix("s")[:1]
    return after.isalpha() and after.islower()


def _rank(text: str, cue: re.Match[str], link: re.Match[str]) -> tuple[str, str] | None:
    """How surely the name is a secret's (`password`, `secret` or `maybe`), and the name."""
    earlier = text[max(0, cue.start() - 40) : cue.start()]
    before = (_BEFORE.match(earlier[::-1]) or [""])[0][::-1]
    name = before + text[cue.start() : link.end("rest")]
    *leading, own = [part.lower() for part in _PARTS.findall(before + text[slice(*cue.span())])] or [""]
    own, last_word = cue[0] if "session" in cue[0] else own, "".join(leading[-1:] or earlier.lower().split()[-1:])
    trailing = [part.lower() for part in _PARTS.findall(link["rest"]) if part not in "sS"]
    if _ABOUT.intersection(trailing[-1:]) or (last_word in _OF_DATA and own in ("key", "token")):
        return None
    is_variable = bool(leading) and name.isupper()
    if _PASSWORD.fullmatch(own) and (len(own) > 4 or leading):
        rank = "password"
    elif _SECRET.fullmatch(own) or _SECRET.fullmatch(last_word + own) or (own == "key" and is_variable):
        rank = "secret"
    elif _MAYBE.fullmatch(own) or _PASSWORD.fullmatch(own):
        rank = "short" if own in ("pass", "pw", "pwd", "pin") else "maybe"
    else:
        return None
    is_staged = all(part in ("prod", "production", "staging", "dev", "test", "old", "new", "base") for part in trailing)
    return rank if is_staged else "maybe", name


def _secret(text: str, link: re.Match[str], rank: str, name: str) -> Span | None:
    if quoted := _QUOTED.match(text, link.end()):
        value, span = quoted[quoted.lastindex or 0], quoted.span(quoted.lastindex or 0)
        is_literal = text[link.end()] != "`" and not is_placeholder(value) and _is_set_to(value, link, rank)
        return span if is_literal or _is_bare_secret(text, value, quoted.end(), link, rank, name) else None
    if not (opening := _OPENING.match(text, link.end())):
        return None
    start, value = opening.start(1), _trimmed(opening[1])
    if not _is_bare_secret(text, value, start + len(value), link, rank, name):
        return None
    return start, start + len(_trimmed((_WHOLE.match(text, start) or [""])[0]))


def _trimmed(value: str) -> str:
    """Without the punctuation of the sentence or code around it."""
    return value.rstrip(".,;:?*" + "".join(end for start, end in ("()", "[]", "{}") if start not in value))


def _is_set_to(value: str, link: re.Match[str], rank: str) -> bool:
    """Whether a value in quotes is a secret even if it reads like words."""
    if value.isdigit() or value.startswith((" ", ",")):
        return False
    if link["argument"] or link["beside"] or link["said"]:
        return rank == "password" and not link["argument"] and not _ORDINARY.fullmatch(value)
    return rank in ("password", "short") or (rank == "secret" and value not in ("include", "omit", "same-origin"))


def _is_bare_secret(text: str, value: str, end: int, link: re.Match[str], rank: str, name: str) -> bool:
    is_glued = link["sets"] == "="
    if is_placeholder(value) or (is_code(value) and not is_random(value) and not (is_glued and name.isupper())):
        return False
    is_strict = bool(link["beside"] or link["argument"] or link["newline"]) and not name.startswith("--")
    if value.isdigit():
        return len(value) >= (4 if rank in ("password", "short") else 12) and not (is_strict and rank == "short")
    if rank == "maybe" or (rank == "secret" and is_strict):
        return len(value) >= (12 if is_strict else 8) and _is_like_a_token(value)
    if is_unlike_words(value):
        is_verb = is_strict and rank == "short"  # pin left-pad@1.3, pass force=True
        return not is_verb or (name.lower() != "pin" and value.isalnum())
    if _ORDINARY.fullmatch(value) or value.lower() == name.lower():
        return is_glued and name.isupper() and rank == "password"
    if is_strict or (not is_glued and _DESCRIBES.fullmatch(value)):
        return False
    if len(value) >= 16 and value.isalpha() and value.islower():
        return True
    if len(value) < 8 and (link["beside"] or (rank == "secret" and not is_glued and not name.isupper())):
        return False
    return _is_a_word_secret(text, end, link, rank, name)


def _is_like_a_token(value: str) -> bool:
    runs = re.findall(r"[A-Za-z0-9]{8,}", value)
    return is_random(value) or any(not run.isdigit() and is_unlike_words(run) for run in runs)


def _is_a_word_secret(text: str, end: int, link: re.Match[str], rank: str, name: str) -> bool:
    """A plain word is taken for a secret only where a sentence could not go on from it."""
    if link["sets"] or link["field"]:
        return rank != "short" or name.isupper() or link["sets"] == "="
    if link["beside"]:
        return not text.startswith("-", link.end())
    if link["colon"]:
        is_setting = name.isupper() or "_" in name
        is_last = link["colon"][-1].isspace() and bool(_LINE_END.match(text, end))
        return rank != "short" and (is_setting or is_last)
    return rank == "password" and link["said"].endswith(("is ", "is: ")) and bool(_CLAUSE_END.match(text, end))
