"""Mark the tokens of a turn that state a lasting fact, and name the fact's kind."""

import random
import re

import torch
from torch.nn import functional

from jevwatch.engine.local.marker import FIRST_KIND, IS_FACT, OPENS_FACT, TEXT_HAS_FACT
from jevwatch.engine.model.windows import PREVIOUS, REPLY, SUREST, USER, lay_out, windows
from jevwatch.engine.prose import prose
from jevwatch.kinds import KINDS, REPLY_KINDS
from training import corpus
from training.corpus import MARK, MarkedTurn
from training.loop import Batch, Example, Task, by_length, tokens
from training.network import Network, padded

IGNORED, NO_FACT, OPENS = -2, -1, len(KINDS)


def _labelled(marked: str) -> tuple[list[int], list[int]]:
    """Token ids, and for each the index of its kind, plus OPENS in a fact's first word."""
    marked = prose(marked)
    kinds: list[int] = []
    position = 0
    for mark in MARK.finditer(marked):
        kinds += (
            [NO_FACT] * (mark.start() - position)
            + [KINDS.index(mark[1]) + OPENS]
            + [KINDS.index(mark[1])] * (len(mark[2]) - 1)
        )
        position = mark.end()
    kinds += [NO_FACT] * (len(marked) - position)
    ids, places = tokens().split(corpus.unmarked(marked))
    return ids, [max(kinds[start:end]) for start, end in places]


def _examples(turn: MarkedTurn) -> list[Example]:
    texts, kinds = zip(*map(_labelled, (turn.previous, turn.user, turn.reply)), strict=True)
    examples = []
    for window in windows(*map(len, texts)):
        labels = [IGNORED]
        for part in window:
            own = kinds[part.role][part.start : part.end]
            labels += [*([IGNORED] * len(own) if part.is_context else own), IGNORED]
        if max(labels) > IGNORED:
            examples.append((lay_out(window, list(texts)), labels))
    return examples


def _starter_turns() -> list[MarkedTurn]:
    """These have a label but no span; their texts are short enough to be the span."""
    turns = []
    for row in corpus.starter("turns"):
        kind, user, reply = row["kind"], row["user"], row["assistant"]
        is_asked = user.endswith("?") or len(reply) > 1.3 * len(user)
        if kind in REPLY_KINDS and kind != "todo" and is_asked:
            reply = f"⟦{kind}|{reply}⟧"
        elif kind != "skip":
            user = f"⟦{kind}|{user}⟧"
        turns.append(MarkedTurn("", user, reply))
    return turns


def _pair_turns(rng: random.Random) -> list[MarkedTurn]:
    rows = [row for row in corpus.rows("pairs") if rng.random() < (0.6 if row.label == "mention" else 0.15)]
    return [
        MarkedTurn("", *row.text.partition(" => ")[::2]) for row in rows if "⟦" in row.text or row.label == "mention"
    ]


def _mistyped(text: str, rng: random.Random) -> str:
    def slip(word: re.Match[str]) -> str:
        letters, at = word[0], rng.randrange(1, len(word[0]) - 1)
        slips = [letters[:at] + letters[at + 1 :], letters[:at] + letters[at + 1] + letters[at] + letters[at + 2 :]]
        return rng.choice(slips) if rng.random() < 0.06 else letters

    text = re.sub(r"(?<= )[a-z]{4,}(?= )", slip, text)
    return re.sub(r"[,.:](?= )", lambda mark: rng.choice([mark[0], mark[0], "", "..", " -", "."]), text)


def _with_jargon(reply: str, rng: random.Random) -> str:
    """Written facts are tidier than the prose around them. Real ones are not, so that must be no cue."""
    names = re.findall(r"`[^`\n⟦⟧]{3,60}`", reply) or ["`main.ts`"]

    def garnish(mark: re.Match[str]) -> str:
        words = mark[2].split(" ")
        for _ in range(rng.randint(1, 3)):
            form = rng.choice(["{}", "{}", "in {}", "({})", f"(line {rng.randint(9, 400)})"])
            words.insert(rng.randint(1, len(words)), form.format(rng.choice(names)))
        return f"⟦{mark[1]}|{' '.join(words)}⟧"

    return MARK.sub(garnish, reply)


def _varied(turn: MarkedTurn, turns: list[MarkedTurn], skips: list[MarkedTurn], rng: random.Random) -> MarkedTurn:
    """Changes that keep the labels true, so that no fact is known by the shape of what surrounds it."""
    previous, user, reply = turn.previous, turn.user, turn.reply
    if "⟦" not in reply and rng.random() < 0.2:
        reply = rng.choice(["", reply.partition("\n")[0]])
    if "⟦" not in previous and rng.random() < 0.25:
        previous = "" if previous else corpus.unmarked(rng.choice(turns).reply)[-rng.randint(200, 600) :]
    if "⟦" in user and rng.random() < 0.25 and len(chore := rng.choice(skips).user) < 250:
        user = rng.choice([". ", "\n", ".. "]).join(rng.sample([chore, user], 2))
    if rng.random() < 0.4:
        user = _mistyped(user, rng)
    if "⟦" in reply and rng.random() < 0.5:
        reply = _with_jargon(reply, rng)
    return MarkedTurn(previous, user, reply)


def epoch(rng: random.Random) -> list[Batch]:
    turns = list(corpus.turns())
    skips = [turn for turn in turns if "⟦" not in turn.previous + turn.user + turn.reply]
    turns += _starter_turns() + _pair_turns(rng)
    return by_length([example for turn in turns for example in _examples(_varied(turn, turns, skips, rng))], rng, 1600)


def loss(network: Network, batch: Batch) -> torch.Tensor:
    logits = network.head(network([sequence for sequence, _ in batch])[0])
    labels = padded([labels for _, labels in batch], IGNORED)
    counted, is_fact = labels > IGNORED, labels > NO_FACT
    fact = logits[..., IS_FACT]
    each = functional.binary_cross_entropy_with_logits(fact, is_fact.float(), reduction="none")
    # A few marked tokens in a long reply would drown, so each window weighs its two classes separately.
    inside = (each * is_fact).sum(1) / is_fact.sum(1).clamp(min=1)
    outside = (each * (counted & ~is_fact)).sum(1) / (counted & ~is_fact).sum(1).clamp(min=8)
    # What decides a turn is its surest few tokens: push those up in a save and down in a skip.
    has_fact = is_fact.any(1)
    eligible = torch.where(has_fact[:, None], is_fact, counted)
    best, where = fact.masked_fill(~eligible, -1e4).topk(SUREST)
    surest = (best * eligible.gather(1, where)).sum(1) / eligible.gather(1, where).sum(1)
    whole = functional.binary_cross_entropy_with_logits(surest, 0.02 + 0.96 * has_fact, reduction="none")
    kinds = functional.cross_entropy(
        logits[..., FIRST_KIND:].transpose(1, 2), labels.clamp(min=0) % OPENS, reduction="none"
    )
    opens = functional.binary_cross_entropy_with_logits(
        logits[..., OPENS_FACT], (labels >= OPENS).float(), reduction="none"
    )
    kind = ((kinds + 2 * opens) * is_fact).sum(1) / is_fact.sum(1).clamp(min=1)
    # Whether a text holds a fact often shows in the turn as a whole: a complaint, then a diagnosis.
    roles = padded([sequence.roles for sequence, _ in batch])
    own = torch.stack([counted & (roles == role) for role in (PREVIOUS, USER, REPLY)], 1)
    means = (logits[:, None, :, TEXT_HAS_FACT] * own).sum(2) / own.sum(2).clamp(min=1)
    targets = 0.02 + 0.96 * (own & is_fact[:, None]).any(2)
    gist = (functional.binary_cross_entropy_with_logits(means, targets, reduction="none") * own.any(2)).sum(1)
    return (0.7 * inside + 2 * outside + 0.6 * whole + gist + 0.5 * kind).mean()


TASK = Task(outputs=FIRST_KIND + len(KINDS), rank=16, epochs=4, epoch=epoch, loss=loss, runs=2)
