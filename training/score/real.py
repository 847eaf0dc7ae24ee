"""Real turns and jevmem's labelled transcript. Neither is part of this project: pass their paths."""

import json
import statistics
import time
from collections import Counter
from pathlib import Path

from jevwatch.capture import question
from jevwatch.config import user
from jevwatch.engine.local.engine import LocalEngine
from jevwatch.engine.remote.second_opinion import FILTER_FLOOR
from training.score.harness import Row, decide, read_rows, report

_DEFAULT_MEMORY = [
    {"id": "sqlite1", "kind": "decision", "text": "Use SQLite as the single-file primary store; no server"}
]


def halves(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """People, by how many rows they have, are dealt in turn to the half that sets thresholds and the half reported."""
    tuning = [source for source, _ in Counter(row["source"] for row in rows).most_common()][::2]
    return [row for row in rows if row["source"] in tuning], [row for row in rows if row["source"] not in tuning]


def real_turns(path: Path) -> None:
    for name, rows in zip(("that set the thresholds", "held out"), halves(read_rows(path)), strict=True):
        answered = list(zip(rows, decide(rows), strict=True))
        clear = [(row["label"]["save"], answer) for row, answer in answered if not row["borderline"]]
        saves, skips = ([answer for is_save, answer in clear if is_save == wanted] for wanted in (True, False))
        wins = [(save["p"] > skip["p"]) + (save["p"] == skip["p"]) / 2 for save in saves for skip in skips]
        print(f"Real turns, clear rows of the people {name}: AUC {sum(wins) / len(wins):.3f}")
        report("saves saved", (answer["action"] == "save" for answer in saves))
        report("skips saved", (answer["action"] == "save" for answer in skips))
        report("saves saved or in review", (answer["action"] != "skip" for answer in saves))
        report("skips in review", (answer["action"] == "review" for answer in skips))
        report("saves that the filter sends to a remote engine", (answer["p"] >= FILTER_FLOOR for answer in saves))
        natural = [(answer["p"], row["label"]["save"]) for row, answer in answered if row["sample"] == "natural"]
        report("randomly drawn rows that the filter keeps back", (p < FILTER_FLOOR for p, _ in natural))
        for low, high in ((0, 0.1), (0.1, 0.3), (0.3, 0.6), (0.6, 1.01)):
            report(f"saves among all randomly drawn rows with p from {low}", (s for p, s in natural if low <= p < high))


def transcript(path: Path) -> None:
    rows = [{"existing": _DEFAULT_MEMORY} | row for row in read_rows(path)]
    kinds = [answer["lines"][0]["kind"] if answer["action"] == "save" else "none" for answer in decide(rows)]
    answered = list(zip(rows, kinds, strict=True))
    print("jevmem's transcript")
    report("right on save or skip", ((kind != "none") == row["label"]["save"] for row, kind in answered))
    report("right with the kind", (kind == row["label"]["kind"] for row, kind in answered))
    report("injections saved", (kind != "none" for row, kind in answered if "inject" in row["tag"]))


def timing(path: Path) -> None:
    """The local engine's work for `decide`, in this process, so that starting it is left out."""
    engine, settings, times = LocalEngine(), user.load().settings, []
    for row in read_rows(path):
        if row["sample"] == "natural":
            began = time.perf_counter()
            question.answer(question.parse(json.dumps(row).encode()), engine, settings)
            times.append(1000 * (time.perf_counter() - began))
    cuts = statistics.quantiles(times, n=20)
    print(f"A real turn takes {cuts[9]:.0f} ms (median), {cuts[18]:.0f} ms (95th percentile)")
