"""Reversals, restatements and dead ends, on projects that were not trained on."""

from jevwatch.engine.index import terms
from training import corpus
from training.corpus import MARK, Split, unmarked
from training.score.harness import Row, decide, report


def questions(split: Split, padding: int = 0) -> list[Row]:
    """Each turn meets all of its project's lines, and `padding` lines of other projects."""
    rows = list(corpus.rows("pairs", split))
    strangers = corpus.strangers("train")[:padding]
    asked = []
    for row in rows:
        lines = dict.fromkeys([*((r.kind, r.line) for r in rows if r.project == row.project), *strangers])
        user, _, reply = unmarked(row.text).partition(" => ")
        existing = [{"id": text, "kind": kind, "text": text} for kind, text in lines]
        asked.append({"user": user, "assistant": reply, "existing": existing, "row": row})
    return asked


def pairs(split: Split, padding: int = 0) -> None:
    asked = questions(split, padding)
    answered = [(question["row"], answer) for question, answer in zip(asked, decide(asked), strict=True)]

    def of(*labels: str) -> list[tuple[str, Row]]:
        return [(row.line, answer) for row, answer in answered if row.label in labels]

    def ended(answer: Row, key: str = "supersedes") -> list[str]:
        return [line[key] for line in answer["lines"] if line[key]]

    print(f"Changes, among the project's lines{f' and {padding} others' if padding else ''}")
    report("reversals superseded", (line in ended(a) for line, a in of("reverses")))
    report(
        "reversals superseded or in review with their line",
        (line in ended(a) + ended(a, "may_supersede") for line, a in of("reverses")),
    )
    report("partial reversals superseded", (line in ended(a) for line, a in of("partly")))
    report(
        "other turns that superseded a line",
        (ended(a) for _, a in of("restates", "detail", "compatible", "mention", "unrelated")),
    )
    report("restatements stopped", (a["action"] != "save" for _, a in of("restates")))
    report("added details saved", (a["action"] == "save" for _, a in of("detail")))
    report("compatible facts saved", (a["action"] == "save" for _, a in of("compatible")))


def dead_ends() -> None:
    """A line has its reason when it holds 80% of the key words of the marked span."""
    turns = list(corpus.turns("heldout"))
    answers = decide(
        [{"user": unmarked(t.user), "assistant": unmarked(t.reply), "previous": unmarked(t.previous)} for t in turns]
    )
    whole, look_alikes = [], []
    for turn, answer in zip(turns, answers, strict=True):
        saved = [line for line in answer["lines"] if answer["action"] == "save"]
        if mark := MARK.search(turn.user + turn.reply):
            wanted = set(terms(mark[2]))
            texts = [line["text"] for line in saved if line["kind"] == "dead-end"]
            whole.append(any(len(wanted & set(terms(text))) >= 0.8 * len(wanted) for text in texts))
        else:
            look_alikes.append(saved)
    print("Dead ends")
    report("saved as dead ends, with their reason", whole)
    report("look-alikes saved", look_alikes)
