"""A stand-in keyboard, and turns that the engine is unsure of."""

import io
from dataclasses import replace

from tests.support import ScriptedEngine


class Keyboard(io.BytesIO):
    """Stdin for a command, as a terminal."""

    def __init__(self, keys):
        super().__init__(keys.encode())

    def isatty(self):
        return True


class DoubtingEngine(ScriptedEngine):
    """A turn that ends in `?` goes to review."""

    def judge(self, turn, existing):
        judgement = super().judge(turn._replace(user=turn.user.removesuffix("?")), existing)
        if not turn.user.endswith("?"):
            return judgement
        return replace(judgement, p=0.4, facts=[replace(fact, p=0.4) for fact in judgement.facts])


def take(project, decide_all, *messages, **options):
    """Say and decide each in turn, and give the id of the last."""
    for message in messages:
        project.say(message, **options)
        decide_all()
    return project.json("why")[-1]["id"]


def line_id(project, text):
    return next(row["id"] for row in project.json("list") if row["text"] == text)


def labels(project, reference):
    return [(label["command"], label["kind"], label["text"]) for label in project.json("why", reference)[0]["labels"]]
