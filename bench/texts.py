"""Turns, memory lines and prompts, taken from the training text. The same on every run."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import cycle, islice

from jevwatch.kinds import KINDS
from jevwatch.memory.document import HEADER
from jevwatch.memory.line import Memory, fit_text, make_id, render
from training import corpus

REAL_REPLY = 880
"""The mean length of a final reply in public logs. Written replies are shorter."""


@cache
def _turns() -> list[tuple[str, str]]:
    draw = random.Random(0)
    written = [turn for turn in corpus.turns() if turn.user[:1].isalnum()]  # Not those that a client would write.
    reports = [turn.reply for turn in written if turn.reply and not corpus.MARK.search(turn.reply)]
    turns = []
    for turn in draw.sample(written, len(written)):
        reply, length = corpus.unmarked(turn.reply), draw.expovariate(1 / (REAL_REPLY - 250))
        while len(reply) < length:
            reply += "\n\n" + draw.choice(reports)
        turns.append((corpus.unmarked(turn.user), reply))
    return turns


def turns() -> Iterator[tuple[str, str]]:
    """Typed texts and replies without end. Replies are filled up to real lengths with others that hold no fact."""
    return cycle(_turns())


@cache
def _lines() -> list[tuple[str, str]]:
    found = [(labels[0], text) for labels, text in corpus.lines() if "planted" not in labels]
    found += [line for project in corpus.recall() for line in project.lines.values()]
    found += [(row.kind, row.line) for row in corpus.rows("pairs")]
    found += [mark for turn in corpus.turns() for mark in corpus.MARK.findall(turn.user + turn.reply)]
    found += [mark for row in corpus.rows("pairs") for mark in corpus.MARK.findall(row.text)]
    distinct = list({fit_text(text): (kind, fit_text(text)) for kind, text in found if kind in KINDS}.values())
    return random.Random(0).sample(distinct, len(distinct))


def lines(count: int) -> list[tuple[str, str]]:
    """Kinds and texts, all different."""
    pool = _lines()
    return [
        (kind, f"In service {number // len(pool)}: {text}" if number >= len(pool) else text)
        for number, (kind, text) in enumerate(islice(cycle(pool), count))
    ]


def memory_file(count: int) -> str:
    rows = (render(Memory(make_id(text), kind, text, "2026-01-05T09:00:00.000Z")) for kind, text in lines(count))
    return "\n".join([HEADER, *rows, ""])


def rules() -> list[str]:
    """Plain rules, which any usable model saves."""
    return [text for labels, text in corpus.lines() if labels == ["constraint", "always"]]


def prompts() -> Iterator[str]:
    found = [prompt.text for project in corpus.recall() for prompt in project.prompts]
    return cycle(random.Random(0).sample(found, len(found)))
