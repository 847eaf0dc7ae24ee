"""Counts and timings, for `stats` and the dashboard."""

import math
from pathlib import Path
from typing import Any, NamedTuple

from jevwatch.store.db import Db


class Latency(NamedTuple):
    """In milliseconds. None when nothing was timed."""

    median: float | None
    p95: float | None


class Stats(NamedTuple):
    turns: dict[str, int]
    """Seen, and of those pending, decided and failed."""
    actions: dict[str, int]
    """Of the decided turns: save, review and skip."""
    tools: dict[str, int]
    days: dict[str, int]
    """Turns by the local date on which they were sent, oldest first. Days without one are left out."""
    kinds: dict[str, int]
    """Lines saved from turns, commonest kind first, whatever became of them later."""
    to_review: int
    prompts: int
    """Prompts that reached the recall hook. Like all events, they are kept for `keep_days`."""
    prompts_served: int
    """Those that were given at least one line."""
    guard: dict[str, int]
    """Verdicts on the calls that came near a rule."""
    decide_ms: Latency
    recall_ms: Latency


def _latency(times: list[float]) -> Latency:
    times = sorted(times)
    return Latency(*(round(times[math.ceil(share * len(times)) - 1], 1) if times else None for share in (0.5, 0.95)))


def gather(db: Db, project: Path | None = None, since: str = "") -> Stats:
    """Of one project, or of all. `since` is a timestamp."""
    scope = "ts >= :since" + (" AND project = :project" if project else "")

    def rows(columns: str, table: str, rest: str = "") -> list[Any]:
        query = f"SELECT {columns} FROM {table} WHERE {scope} {rest}"
        return db.execute(query, {"since": since, "project": str(project)}).fetchall()

    def tally(column: str, table: str, condition: str = "1", order: str = "2 DESC") -> dict[str, int]:
        return dict(rows(f"{column}, count(*)", table, f"AND {condition} GROUP BY 1 ORDER BY {order}"))

    states = dict.fromkeys(("pending", "decided", "failed"), 0) | tally("state", "turns")
    timing = "json_extract(CAST(detail AS TEXT), '$.ms'), json_array_length(CAST(detail AS TEXT), '$.served')"
    recalls = rows(timing, "events", "AND what = 'recall'")
    return Stats(
        turns={"seen": sum(states.values()), **states},
        actions=dict.fromkeys(("save", "review", "skip"), 0) | tally("action", "turns", "state = 'decided'"),
        tools=tally("tool", "turns"),
        days=tally("date(ts, 'localtime')", "turns", order="1"),
        kinds=tally("kind", "lines", "turn != ''"),
        to_review=tally("state", "inbox").get("open", 0),
        prompts=len(recalls),
        prompts_served=sum(bool(served) for _, served in recalls),
        guard=tally("json_extract(CAST(detail AS TEXT), '$.verdict')", "events", "what = 'guard'"),
        decide_ms=_latency([ms for (ms,) in rows("ms", "turns", "AND ms IS NOT NULL")]),
        recall_ms=_latency([ms for ms, _ in recalls if ms is not None]),
    )
