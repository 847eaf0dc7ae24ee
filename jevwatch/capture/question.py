"""Decide one turn that is given as JSON, as the daemon would, storing nothing."""

import json
from collections.abc import Mapping
from typing import Any

from jevwatch.capture.existing import scrubbed_line
from jevwatch.capture.intake import scrubbed
from jevwatch.engine import policy
from jevwatch.engine.protocol import Engine, Known, Texts
from jevwatch.errors import JevwatchError
from jevwatch.memory.line import fit_text

Question = tuple[Texts, list[Known]]


def parse(raw: bytes) -> Question:
    try:
        row = json.loads(raw)
    except (ValueError, RecursionError) as error:
        raise JevwatchError(f"it is not JSON ({error})") from None
    if not isinstance(row, dict) or not row.keys() & {"user", "assistant"}:
        raise JevwatchError('it must be an object with "user" and "assistant"')
    for key in Texts._fields:
        if not isinstance(row.get(key), str | None):
            raise JevwatchError(f'"{key}" must be text')
    return scrubbed(*(row.get(key) or "" for key in Texts._fields)), _existing(row.get("existing") or [])


def _existing(rows: object) -> list[Known]:
    if not isinstance(rows, list) or not all(
        isinstance(row, dict) and "id" in row and isinstance(row.get("text"), str) for row in rows
    ):
        raise JevwatchError('"existing" must be a list of objects with "id", "kind" and "text"')
    lines = [(str(row["id"]), str(row.get("kind", "decision")), scrubbed_line(row["text"])) for row in rows]
    # With no provenance to go by, only what replies mostly give is taken to have come from one.
    return [
        Known(*line, from_user=line[1] not in ("bug", "dead-end"))
        for line in lines
        if line[1] not in ("superseded", "retired")
    ]


def answer(question: Question, engine: Engine, settings: Mapping[str, Any]) -> dict[str, Any]:
    turn, existing = question
    verdict = policy.decide(engine.judge(turn, existing), existing, settings)
    lines = [
        {
            "kind": ruling.fact.kind,
            "text": fit_text(ruling.fact.text),
            "supersedes": ruling.replaces if ruling.action == "save" else None,
            "may_supersede": ruling.replaces if ruling.action == "review" else None,
            "p": round(ruling.fact.p, 4),
            "always": ruling.is_always_on,
            "reason": ruling.reason,
        }
        for ruling in verdict.having(verdict.action)
        if ruling.action != "skip"
    ]
    note = {"note": verdict.note} if verdict.note else {}
    return {
        "action": verdict.action,
        "p": round(verdict.p, 6),
        "lines": lines,
        "duplicate_of": verdict.duplicate_of,
    } | note
