"""From a file's passages to statements that can stand alone as lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jevwatch.capture.importing import passages
from jevwatch.capture.importing.passages import Passage
from jevwatch.engine.local.spans import sentences
from jevwatch.memory import line
from jevwatch.memory.line import fit_text
from jevwatch.scrub import scrub
from jevwatch.text import LONGEST_LINE

_SKIPPED_SECTION = re.compile(
    r"(?i)(?:table of )?contents|licen[cs]e|credits|acknowledge?ments|change ?log|(?:useful )?links|see also"
    r"|references|resources|further reading|.*\bjev(?:mem|watch)\b.*"
)
_BOILERPLATE = re.compile(
    r"(?i)(?:this (?:file|document|guide|section|page) (?:provides|contains|describes|explains|gives|is|lists|covers)"
    r"|you are an? |welcome\b|last updated|(?:see|read|refer to) \S+(?: for .*)?$|for (?:more|details)\b|thanks?\b"
    r"|(?:here|below) (?:is|are)\b|happy coding|good luck|\[x\]|@\S+$|\$ |\|)"
    r"|.*\bjev(?:mem|watch)\b"
)
_COMMAND = r"`[^`]+`"
# "`npm test` - run the tests" and "Build: `make`": a cheat sheet's row, unless it goes on to set a rule.
_COMMAND_ROW = re.compile(rf"`[^`]+ [^`]+`(?:$| ?[-–—:#(])|[\w /()-]{{1,40}} ?[-–—:] {_COMMAND}\W*(?:\(.*\))?$")
_COMMAND_SECTION = re.compile(r"(?i)\b(?:commands?|scripts|quick ?start|getting started|install\w*|setup|usage)\b")
_BINDING = re.compile(
    r"(?i)\b(?:^use|never|always|must|don['’]t|do not|only|avoid|instead|not|before|prefer|needs?|requires?)\b"
)
_BAN = re.compile(
    r"(?i)(?:(?:what|things) )?(?:not to do|to (?:avoid|never do))|(?:(?:you|we) (?:must |should )?)?"
    r"(?:never|do not|don['’]?ts?|must not|should not|avoid)(?: do)?(?: (?:any of )?(?:this|these|the following))?"
    r"|(?:forbidden|prohibited|banned|not allowed)(?: \w+)?|anti-?patterns?(?: to avoid)?"
)
_EMOJI = re.compile(r"^[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff ]+")
_SAYS_NO = re.compile(r"(?i)(?:never|no|do not|don['’]t|avoid)\b")
_FILLER_LEAD_IN = re.compile(
    r"(?i)\b(?:following|these|below|here|are|notes?|important|rules|guidelines)$|^(?:follow|do)\b(?! not)"
)
_FOLLOWS_ON = re.compile(
    r"(?i)(?:it|its|they|this|that|these|those|otherwise|instead|so|because|but|except|then|why|\w+ (?:it|them))\b"
)
_CHOICES_SECTION = re.compile(r"(?i)\b(?:stack|technolog\w+|style|conventions|formatting|tooling)\b")
_HARD_RULE = re.compile(r"(?i)^(?:never|do not:)|\bmust\b")
_KIND_OF_SECTION = {
    "todo": re.compile(r"(?i)\b(?:to-?dos?|to do list|roadmap|backlog|planned)\b"),
    "bug": re.compile(r"(?i)\bknown (?:issues|bugs|problems)\b"),
    "dead-end": re.compile(r"(?i)\b(?:dead[ -]ends?|already tried|failed approaches)\b"),
}


class Statement(NamedTuple):
    text: str
    """Scrubbed."""
    row: int
    heading: str
    kind: str | None
    """Where the file itself tells."""


def of(markdown: str) -> Iterator[Statement]:
    front = passages.front_matter(markdown)
    scope = "" if front.get("alwaysapply") == "true" else front.get("globs") or front.get("paths", "")
    for passage in passages.of(markdown):
        titles = [_title(heading) for heading in passage.headings]
        if tagged := line.parse(f"- {passage.text}"):
            if tagged.live:
                yield Statement(fit_text(scrub(tagged.text)), passage.row, "", tagged.kind)
            continue
        if any(map(_SKIPPED_SECTION.fullmatch, titles)):
            continue
        heading = titles[-1] if titles else ""
        for text in _pieces(passage):
            text = _introduced(text, passage, titles)
            if not _is_noise(text, titles):
                scoped = f"In {scope}: {text}" if scope.strip("*/") else text
                yield Statement(_finished(scoped.replace("[ ] ", "")), passage.row, heading, _kind(text, heading))


def _title(heading: str) -> str:
    """Without numbering, emoji or a colon."""
    return re.sub(r"^[\W\d_]+|[^\w)`]+$", "", heading)


def _pieces(passage: Passage) -> list[str]:
    """A list item is one thought if it fits. In prose, a sentence stays with the one that it leans on."""
    pieces: list[str] = []
    for start, end in sentences(passage.text):
        sentence = passage.text[start:end].strip()
        if sentence.endswith(":"):
            continue  # It introduces a list or a block of code.
        is_joined = passage.is_item or _FOLLOWS_ON.match(sentence) or sentence[0].islower()
        if pieces and is_joined and len(pieces[-1]) + len(sentence) < LONGEST_LINE - 40:
            pieces[-1] += f" {sentence}"
        else:
            pieces.append(sentence)
    return [piece for piece in pieces if not _BOILERPLATE.match(piece)]


def _introduced(text: str, passage: Passage, titles: list[str]) -> str:
    """Under "Never:" or "## Don't", an item taken alone would say the opposite of what was meant."""
    is_crossed, text = text.startswith(("❌", "🚫", "⛔")), _EMOJI.sub("", text)
    lead_ins = [_title(words) for words in passage.lead_ins]
    ban = next((words for words in (*lead_ins, *titles) if passage.is_item and _BAN.fullmatch(words)), "")
    parts = [words for words in lead_ins if _adds_sense(words)]
    if (ban or is_crossed) and not _SAYS_NO.match(text):
        parts.insert(
            0, "Never" if "never" in ban.lower() else "Avoid" if re.search("(?i)avoid|anti", ban) else "Do not"
        )
    if not parts and passage.is_item and len(text.split()) < 3 and titles and _CHOICES_SECTION.search(titles[-1]):
        parts = titles[-1:]
    return ": ".join([*parts, text])


def _adds_sense(lead_in: str) -> bool:
    is_filler = _FILLER_LEAD_IN.search(lead_in) and not _BINDING.search(lead_in)
    return bool(lead_in) and not is_filler and not _BAN.fullmatch(lead_in)


def _is_noise(text: str, titles: list[str]) -> bool:
    words = re.findall(r"[^\W\d_]\S*", re.sub(r"\w+://\S+", "", text))
    if text.isascii() and len(words) < (2 if _BINDING.match(text) or _SAYS_NO.match(text) or ": " in text else 3):
        return True
    is_cheat_sheet = _COMMAND_ROW.match(text) if not any(map(_COMMAND_SECTION.search, titles[-2:])) else True
    return (
        text.endswith("?") or len(text) < 8 or bool(is_cheat_sheet and not _BINDING.search(re.sub(_COMMAND, "", text)))
    )


def _kind(text: str, heading: str) -> str | None:
    if text.startswith("[ ] ") and not re.search("(?i)check|before", heading):
        return "todo"
    by_wording = "constraint" if _HARD_RULE.search(text) else None
    return next((kind for kind, pattern in _KIND_OF_SECTION.items() if pattern.search(heading)), by_wording)


def _finished(text: str) -> str:
    text = fit_text(scrub(text)).rstrip(",;")
    return f"{text}." if text[-1:].isalnum() or text.endswith(("`", ")")) else text
