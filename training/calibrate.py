"""Fit the numbers that turn scores into probabilities, on text that no adapter was trained on."""

import json
import random
from pathlib import Path

import torch
from torch.nn import functional

from jevwatch.assist import recall
from jevwatch.engine.index import Index
from jevwatch.engine.local.candidates import evidence
from jevwatch.engine.local.comparing import comparisons
from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.local.marker import mark
from jevwatch.engine.model import files
from jevwatch.engine.protocol import Known, Texts
from training import corpus, guard_cases
from training.loop import minimise
from training.score import changes
from training.score.harness import read_rows
from training.score.real import halves
from training.tasks.pair import statement

Case = tuple[list[list[float]], bool, float]
"""The features of each of its candidates, whether any of them is wanted, and how much the case counts."""

FACT_PRIOR = [0.5, 0.35, 0.35, 0.4, 0.3, 0, -1]
"""Two hundred real turns are too few to weigh such like signs freely, so the fit starts from an even mix of them."""


def _fit(cases: list[Case], prior: list[float], penalty: float) -> list[float]:
    """Logistic regression on the best candidate of each case, pulled towards `prior`. The bias comes first."""
    features = torch.nn.utils.rnn.pad_sequence(
        [torch.tensor([[1, *row] for row in rows]) for rows, _, _ in cases], True
    ).float()
    targets, counts = (torch.tensor([float(case[column]) for case in cases]) for column in (1, 2))
    weights = torch.tensor(prior, requires_grad=True)

    def loss() -> torch.Tensor:
        logits = (features @ weights).masked_fill(features[..., 0] == 0, -30).amax(1)
        return (
            functional.binary_cross_entropy_with_logits(logits, targets, counts, reduction="sum")
            + penalty * (weights - torch.tensor(prior))[1:].square().sum()
        )

    minimise(loss, [weights])
    return [round(weight, 3) for weight in weights.tolist()]


def _fact_cases(real_turns: Path) -> list[Case]:
    """Half of the real turns, and written ones so that short, plain statements count too."""
    tuning = halves(read_rows(real_turns))[0]
    saves = [row for row in tuning if row["label"]["save"]]
    # Saves that were picked rather than drawn must not raise the share of saves.
    share = sum(row["sample"] == "natural" for row in saves) / len(saves)
    turns = [
        (
            Texts(row["user"], row["assistant"], row["previous"]),
            row["label"]["save"],
            (share if row["label"]["save"] else 1) * (0.4 if row["borderline"] else 1),
        )
        for row in tuning
    ]
    turns += [
        (Texts(*map(corpus.unmarked, (t.user, t.reply, t.previous))), "⟦" in t.previous + t.user + t.reply, 0.1)
        for t in corpus.turns("dev")
    ]
    turns += [
        (Texts(*corpus.unmarked(row.text).split(" => ", 1)), "⟦" in row.text, 0.04 if "⟦" in row.text else 0.1)
        for row in corpus.rows("pairs", "dev")
    ]
    cases = [([features for _, _, features in evidence(mark(turn))], is_save, count) for turn, is_save, count in turns]
    return [case for case in cases if case[0]]


def _recall_cases() -> list[Case]:
    """Each project is tried whole, cut to a small one, and among the lines of others."""
    cases: list[Case] = []
    strangers = {text: (kind, text) for kind, text in corpus.strangers("dev")}
    for project in corpus.recall("dev"):
        lines = project.lines | strangers
        for numbers in (list(project.lines), list(project.lines)[:15], list(lines)[:250]):
            index = Index([lines[number][1] for number in numbers], None)
            index.fill()
            for prompt in project.prompts:
                found = [(numbers[row], values) for row, values in recall.features(index, prompt.text).items()]
                cases += [
                    ([list(map(float, values))], number in prompt.needed, 1)
                    for number, values in found
                    if number not in prompt.tolerated
                ]
    return cases


def _pair_cases(*labels: str) -> list[Case]:
    """Each statement against the shortlist of its project's lines, wanted where it stands so to its own line."""
    engine, rng = LocalEngine(), random.Random(0)
    cases: list[Case] = []
    for question in changes.questions("dev"):
        row, existing = question["row"], [Known(**line) for line in question["existing"]]
        if row.label != "mention":  # The marker finds no fact in these, so they are never compared.
            text = statement(row, rng)
            found = comparisons(text, engine.shortlist(text, existing))
            cases += [([each.features], row.label in labels and each.line.text == row.line, 1) for each in found]
    return cases


def calibrate(real_turns: Path | None) -> None:
    """Without real turns, the numbers for facts stay as they are."""
    path = files.SHIPPED / "calibration.json"
    fitted = json.loads(path.read_bytes()) | {"recall": _fit(_recall_cases(), [-9.0, 15, 5, 0, 0.5, 0, -0.5], 0.01)}
    fitted["guard"] = _fit(guard_cases.cases(), guard_cases.PRIOR, 2)
    fitted["reverses"] = _fit(_pair_cases("reverses", "partly"), [-2.0, 1, 0, 3, 3, 0], 0.1)
    fitted["restates"] = _fit(_pair_cases("restates"), [-2.0, 0, 1, 3, 3, 0], 0.1)
    if real_turns:
        fitted["fact"] = _fit(_fact_cases(real_turns), FACT_PRIOR, 20)
    path.write_text(json.dumps(fitted) + "\n")
