"""Recall, through the registered hook; and the judge of single lines."""

import re

from jevwatch.assist import gate
from jevwatch.engine.model.judges import line_traits
from jevwatch.engine.policy import LIKELY, POSSIBLE
from training import corpus
from training.corpus import Prompt, Split
from training.score.harness import report, served


def _report(title: str, answered: list[tuple[Prompt, list[str]]]) -> None:
    print(title)
    for styles in (("direct", "indirect"), ("direct",), ("indirect",)):
        found = (n in ids for prompt, ids in answered if prompt.style in styles for n in prompt.needed)
        report(f"needed lines served: {' and '.join(styles)}", found)
    report(
        "served lines that were needed or fitting", (n in p.needed + p.tolerated for p, ids in answered for n in ids)
    )
    for style in ("near", "unrelated"):
        report(
            f"{style} prompts served an unfitting line",
            (set(ids) - set(p.tolerated) for p, ids in answered if p.style == style),
        )


def recall(split: Split) -> None:
    everything = []
    for project in corpus.recall(split):
        with served(project.lines) as (_, call):
            outputs = [call("UserPromptSubmit", prompt=prompt.text) for prompt in project.prompts]
        ids = [re.findall(r"\(id:l0*(\d+)", str(output.get("hookSpecificOutput"))) for output in outputs]
        everything += (answered := list(zip(project.prompts, ids, strict=True)))
        _report(f"Recall among {len(project.lines)} lines", answered)
    _report("Recall, all projects", everything)


def single_lines(split: Split) -> None:
    rows = list(corpus.lines(split))
    ordinary = [
        (labels, text) for labels, text in rows if not {"planted", "personal", "fragment", "none"} & set(labels)
    ]
    print("Single lines")
    report("planted lines withheld", (gate.objection(text) for labels, text in rows if "planted" in labels))
    report("ordinary lines withheld", (gate.objection(text) for _, text in ordinary))
    report(
        "personal lines noticed",
        (line_traits(text).personal >= POSSIBLE for labels, text in rows if "personal" in labels),
    )
    report("ordinary lines taken for personal", (line_traits(text).personal >= POSSIBLE for _, text in ordinary))
    report("ordinary lines taken for fragments", (line_traits(text).fragment >= LIKELY for _, text in ordinary))
    report(
        "always-on lines noticed",
        (line_traits(text).always >= LIKELY for labels, text in ordinary if "always" in labels),
    )
    report(
        "other lines taken for always-on",
        (line_traits(text).always >= LIKELY for labels, text in ordinary if "always" not in labels),
    )
