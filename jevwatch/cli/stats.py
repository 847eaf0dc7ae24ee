"""stats and log."""

import click

from jevwatch import clock
from jevwatch.cli.common import here, json_option, say, say_json
from jevwatch.correct import activity
from jevwatch.store import spend
from jevwatch.store.stats import Latency, gather

_since_option = click.option("--since", metavar="WHEN", help="Only this far back: 12h, 30d, 2w or a date.")


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items()) or "none"


def _timed(latency: Latency) -> str:
    return "not timed yet" if latency.median is None else f"median {latency.median} ms, 95% within {latency.p95} ms"


@click.command(epilog="Example: jevwatch stats --since 7d")
@click.option("--all", "everywhere", is_flag=True, help="Count all projects, not only this one.")
@_since_option
@json_option
def stats(everywhere: bool, since: str | None, as_json: bool) -> None:
    """Count the project's turns, saves, recalls and guard verdicts, with timings and spend."""
    notebook = here()
    start = clock.when(since) if since else ""
    found, spent = gather(notebook.db, None if everywhere else notebook.project, start), spend.total(notebook.db, start)
    if as_json:
        timings = {"decide_ms": found.decide_ms._asdict(), "recall_ms": found.recall_ms._asdict()}
        say_json([found._asdict() | timings | {"spend": spent._asdict()}])
        return
    rows = {
        "Project": "all" if everywhere else notebook.project,
        "Turns": _listed(found.turns),
        "From": _listed(found.tools),
        "Decided": _listed(found.actions),
        "Lines": _listed(found.kinds),
        "Review": f"{found.to_review} waiting",
        "Recall": f"{found.prompts_served} of {found.prompts} prompt(s) were given lines",
        "Guard": _listed(found.guard),
        "To decide": _timed(found.decide_ms),
        "To recall": _timed(found.recall_ms),
        "Spend": f"{spent}, in all projects" if spent.calls else "none",
    }
    say("\n".join(f"{title:<11}{value}" for title, value in rows.items()))


@click.command(epilog="Example: jevwatch log --only turn -n 50")
@click.option("-n", "most", type=click.IntRange(1, 10**6), default=20, metavar="N", help="Show N entries, not 20.")
@click.option("--only", type=click.Choice(activity.KINDS), multiple=True, help="Only this kind of entry. Repeatable.")
@_since_option
@json_option
def log(most: int, only: tuple[str, ...], since: str | None, as_json: bool) -> None:
    """Show the project's latest turns, changes to lines, recalls and guard verdicts, oldest first.

    `jevwatch why ID` explains a turn or a line. The daemon's own log is `jevwatch service logs`.
    """
    notebook = here()
    kinds, start = list(only or activity.KINDS), clock.when(since) if since else ""
    entries = activity.latest(notebook.db, notebook.project, kinds, start, most)
    if as_json:
        say_json(entry._asdict() for entry in entries)
        return
    rows = (f"{clock.local(e.ts)}  {e.what:<6} {e.id:<8}  {e.outcome:<10} {e.text}" for e in entries)
    say("\n".join(rows) or f"Nothing is recorded for {notebook.project}.")
