"""Read the text in training/data. Its README gives the formats."""

import csv
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Split = Literal["train", "dev", "heldout"]
DATA = Path(__file__).parent / "data"
MARK = re.compile(r"⟦([a-z-]+)\|(.+?)⟧", re.DOTALL)


def unmarked(text: str) -> str:
    return MARK.sub(r"\2", text)


@dataclass(frozen=True)
class MarkedTurn:
    previous: str
    user: str
    reply: str


@dataclass(frozen=True)
class Row:
    """A labelled row, with the memory line or rule that it stands under."""

    project: str
    kind: str
    line: str
    label: str
    text: str


@dataclass(frozen=True)
class Prompt:
    style: str
    needed: list[str]
    tolerated: list[str]
    text: str


@dataclass(frozen=True)
class RecallProject:
    lines: dict[str, tuple[str, str]]
    prompts: list[Prompt]


def _texts(folder: str, split: Split) -> Iterator[str]:
    for path in sorted((DATA / folder).glob("*.txt")):
        if split == next((name for name in ("dev", "heldout") if path.name.startswith(f"{name}-")), "train"):
            yield path.read_text(encoding="utf-8")


def _projects(folder: str, split: Split) -> Iterator[list[str]]:
    for text in _texts(folder, split):
        for block in re.split(r"^# ", text, flags=re.MULTILINE)[1:]:
            yield block.split("\n")


def turns(split: Split = "train") -> Iterator[MarkedTurn]:
    for text in _texts("turns", split):
        for block in re.split(r"^=== *$", text, flags=re.MULTILINE):
            pieces = re.split(r"^([PUA]):", block, flags=re.MULTILINE)
            found = dict(zip(pieces[1::2], map(str.strip, pieces[2::2]), strict=True))
            if "U" in found:
                yield MarkedTurn(found.get("P", ""), found["U"], found.get("A", ""))


def starter(name: str) -> list[dict[str, str]]:
    with (DATA / f"starter-{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def rows(folder: str, split: Split = "train") -> Iterator[Row]:
    """The rows of `pairs` or `guard`."""
    for project, *lines in _projects(folder, split):
        kind = line = ""
        for label, _, text in (row.partition(": ") for row in lines):
            if label == "M":
                kind, _, line = text.partition("|")
            elif label == "R":
                kind, line = "constraint", text
            elif text:
                yield Row(project.strip(), kind, line, label, text)


def lines(split: Split = "train") -> Iterator[tuple[list[str], str]]:
    """Each line's kind and flags, and its text."""
    for text in _texts("lines", split):
        for labels, _, line in (row.partition("|") for row in text.split("\n")):
            if line and not labels.startswith("#"):
                yield labels.split(), line


def recall(split: Split = "train") -> Iterator[RecallProject]:
    for _, *block in _projects("recall", split):
        project = RecallProject({}, [])
        for row in block:
            if line := re.fullmatch(r"(\d+) ([a-z-]+)\|(.+)", row):
                project.lines[line[1]] = (line[2], line[3])
            elif prompt := re.fullmatch(r"([a-z]+) ?([\d, ]*)/?([\d, ]*): (.+)", row):
                needed, tolerated = (re.findall(r"\d+", numbers) for numbers in prompt.group(2, 3))
                project.prompts.append(Prompt(prompt[1], needed, tolerated, prompt[4]))
        yield project


def rivals() -> Iterator[dict[str, list[str]]]:
    """Each block's rows by their letter."""
    for text in _texts("rivals", "train"):
        for block in re.split(r"^(?=A: )", text, flags=re.MULTILINE)[1:]:
            yield {letter: re.findall(rf"^{letter}: (?:[a-z-]+\|)?(.+)", block, re.MULTILINE) for letter in "ABabc"}


def strangers(split: Split) -> list[tuple[str, str]]:
    """Kinds and texts of lines from many projects, to crowd another's memory with."""
    found = {(row.kind, row.line) for folder in ("pairs", "guard") for row in rows(folder, split)}
    return sorted(found - {("constraint", "everyday")}, key=lambda line: zlib.crc32(line[1].encode()))
