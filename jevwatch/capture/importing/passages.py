"""A markdown file's list items and paragraphs, each with what introduces it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from jevwatch.text import one_line

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:[\w-]+:.*\n)(?:.*\n)*?)---[ \t]*$", re.MULTILINE)
# Blocks that memory tools and agents' wrappers write for themselves.
_GENERATED = re.compile(r"<(jev(?:mem|watch)-\w+)>.*?</\1>", re.DOTALL)
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_TAG_ALONE = re.compile(r"^[ \t]*</?[A-Za-z][\w-]*(?: [^<>\n]*)?>[ \t]*$", re.MULTILINE)
_TYPED_BULLET = re.compile(r"^([ \t]*)(?:[•–—▪◦][^\S\n]*|[-*+][^\S\n]+|-(?=[^\W\d]))", re.MULTILINE)
# A row of an index, which only points at another file or section.
_POINTER = re.compile(
    r"^[ \t]*(?:[-*+]|\d+\.) +\[[^\]\n]+\]\((?:#[^)\n]*|[^)\n]+\.md)\)(?: *[—–:-].*)?[ \t]*$", re.MULTILINE
)
_BARE_HEADING = re.compile(r"^(#{1,6})(?=[^\W\d])", re.MULTILINE)


class Passage(NamedTuple):
    text: str
    row: int
    headings: tuple[str, ...]
    lead_ins: tuple[str, ...]
    """The words that open its list and those around it, such as "Never" in "Never:"."""
    is_item: bool


def front_matter(markdown: str) -> dict[str, str]:
    """Read by rows, because Cursor's is not valid YAML: it leaves `globs: *.ts` unquoted."""
    block = _FRONT_MATTER.match(markdown)
    rows = re.findall(r"^ *([\w-]+):(.*(?:\n *- .*)*)", block[1] if block else "", re.MULTILINE)
    return {key.lower(): ", ".join(re.findall(r"""[^\s"'\[\],-][^\s"'\[\]]*(?<!,)""", value)) for key, value in rows}


def of(markdown: str) -> Iterator[Passage]:
    for pattern in (_FRONT_MATTER, _GENERATED, _COMMENT, _TAG_ALONE, _POINTER):
        markdown = pattern.sub(lambda match: "\n" * match[0].count("\n"), markdown)  # Row numbers stay true.
    markdown = _BARE_HEADING.sub(r"\1 ", _TYPED_BULLET.sub(r"\1- ", markdown))
    tree = SyntaxTreeNode(MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).parse(markdown))
    headings: dict[int, str] = {}
    for node in tree.children:
        if node.type == "heading" or _is_bold_heading(node):
            level = int(node.tag[1]) if node.type == "heading" else 7
            headings = {above: text for above, text in headings.items() if above < level} | {level: _text(node)}
        else:
            yield from _within(node, tuple(headings.values()), ())


def _is_bold_heading(node: SyntaxTreeNode) -> bool:
    if not _opens_list(node) or len(_text(node).split()) > 3:
        return False
    parts = [part.type for part in node.children[0].children if part.type != "text" or part.content.strip(":")]
    return parts == ["strong"]


def _opens_list(node: SyntaxTreeNode) -> bool:
    return node.type == "paragraph" and node.next_sibling is not None and node.next_sibling.type.endswith("_list")


def _is_label(node: SyntaxTreeNode) -> bool:
    return _opens_list(node) and len(_text(node).split()) <= 2


def _within(node: SyntaxTreeNode, headings: tuple[str, ...], lead_ins: tuple[str, ...]) -> Iterator[Passage]:
    if node.type == "paragraph" and not _is_label(node):
        text, is_item = _text(node), node.parent is not None and node.parent.type == "list_item"
        yield Passage(text, (node.map or (0,))[0] + 1, headings, lead_ins, is_item)
    elif node.type.endswith("_list") or node.type in ("list_item", "blockquote"):
        before = node.previous_sibling
        if before and _opens_list(before) and (_is_label(before) or _text(before).endswith(":")):
            lead_ins = (*lead_ins, _text(before).rpartition(". ")[2])
        for child in node.children:
            yield from _within(child, headings, lead_ins)


def _text(node: SyntaxTreeNode) -> str:
    return one_line(_inline(node))


def _inline(node: SyntaxTreeNode) -> str:
    """Code keeps its backticks. A struck-out rule no longer holds."""
    if node.type == "code_inline":
        return f"`{node.content}`"
    if node.type in ("s", "image", "softbreak", "hardbreak"):
        return " "
    inner = "".join(map(_inline, node.children))
    if node.type == "strong" and node.markup == "__" and inner.isidentifier():
        return f"__{inner}__"  # As in __init__.py.
    return node.content if node.type == "text" else inner
