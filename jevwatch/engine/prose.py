"""Reduce a chat message's markdown to its prose."""

import re

_STEPS = [
    (re.compile(pattern, re.MULTILINE), replacement)
    for pattern, replacement in (
        (r"\r", ""),
        (r"^[ \t]*```(?s:.*?)(?:```|\Z)", "[code]"),
        (r"\[([^\[\]\n]{1,200})\]\([^()\n]{1,500}\)", r"\1"),
        (r"^[ \t|:=*_`─━-]{3,}$", ""),
        (r"[─━]{2,}`?|`?★ ?|\*\*|[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]", ""),
        (r"^[ \t]*(?:#{1,6} +|[*•+] +)", "- "),
        (r"^[ \t]*\||\|[ \t]*$", ""),
        (r"[^\S\n]+", " "),
        (r" ?\n\s*", "\n"),
    )
]


def prose(markdown: str) -> str:
    """Code blocks, link targets, emphasis, rules and emoji cost tokens and never belong in a line."""
    for pattern, replacement in _STEPS:
        markdown = pattern.sub(replacement, markdown)
    return markdown.strip()
