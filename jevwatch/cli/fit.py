"""fit."""

import click

from jevwatch.cli.common import json_option, say, say_json
from jevwatch.config import user
from jevwatch.correct import fit as fitting
from jevwatch.engine.model import files
from jevwatch.store import labels
from jevwatch.store.db import connect


@click.command(epilog="Example: jevwatch fit --dry-run")
@click.option("--dry-run", is_flag=True, help="Test a correction, and change nothing.")
@click.option("--reset", is_flag=True, help="Go back to the shipped model. The labels stay.")
@json_option
def fit(dry_run: bool, reset: bool, as_json: bool) -> None:
    """Adapt the local engine to your labels, from all your projects.

    The correction is kept only if it does better on labels that it was not fitted to. A running daemon takes it up at
    the next turn.
    """
    if reset and (dry_run or as_json):
        raise click.UsageError("--reset takes no other option.")
    if reset:
        labels.set_correction(connect(), None)
        say("The shipped model decides alone.")
        return
    settings = user.load().settings
    files.ensure(settings["model_dir"])
    outcome = fitting.fit(connect(), settings["thresholds.save"], dry_run=dry_run)
    if as_json:
        say_json([_as_json(outcome)])
        return
    _tell(outcome, dry_run)
    if settings["engine"] != "local":
        say(f"A correction acts on the local engine only, and your engine is {settings['engine']}.")


def _as_json(outcome: fitting.Outcome) -> dict[str, object]:
    trial = outcome.trial
    return {key: getattr(outcome, key) for key in ("labels", "turns", "wanted", "unwanted")} | {
        "before": trial and trial.before._asdict(),
        "after": trial and trial.after._asdict(),
        "gain": bool(trial and trial.is_gain),
        "active": outcome.is_active,
    }


def _tell(outcome: fitting.Outcome, dry_run: bool) -> None:
    say(
        f"{outcome.labels} label(s) give {outcome.wanted} wanted and {outcome.unwanted} unwanted line(s), "
        f"from {outcome.turns} turn(s)."
    )
    if not (trial := outcome.trial):
        say(
            f"That is too few: it takes {fitting.LEAST_TURNS} turns, with {fitting.LEAST_EACH_WAY} lines each way. "
            "`review`, `right`, `wrong` and `missed` add labels."
        )
        return
    say("On held-out labels   wrongly saved   missed   log loss")
    for name, score in (("shipped model", trial.before), ("corrected", trial.after)):
        say(f"{name:<20}{score.wrongly_saved:>14}{score.missed:>9}{score.log_loss:>11.3f}")
    if dry_run:
        say(f"That is {'a' if trial.is_gain else 'no'} clear gain. Nothing was changed.")
    elif trial.is_gain:
        say("The correction is in use from the next turn. `jevwatch fit --reset` drops it.")
    else:
        say("That is no clear gain, so the shipped model decides alone.")
