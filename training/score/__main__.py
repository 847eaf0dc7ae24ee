"""Score the shipped weights, or the engine that the config names: python -m training.score [PART...]"""

from pathlib import Path

import click

from training.corpus import Split
from training.score import changes, guard, real, recall

PARTS = ("real", "time", "transcript", "changes", "dead-ends", "lines", "recall", "guard")
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--split", type=click.Choice(("heldout", "dev")), default="heldout", help="Tune on dev only.")
@click.option("--real-turns", type=_FILE, help="Labelled real turns, as JSON lines.")
@click.option("--transcript", type=_FILE, help="jevmem's eval/transcript.jsonl.")
def main(parts: tuple[str, ...], split: Split, real_turns: Path | None, transcript: Path | None) -> None:
    """Run the named parts, or all for which there is data."""
    scorers = {
        "real": lambda: real_turns and real.real_turns(real_turns),
        "time": lambda: real_turns and real.timing(real_turns),
        "transcript": lambda: transcript and real.transcript(transcript),
        "changes": lambda: [changes.pairs(split, padding) for padding in (0, 1000)],
        "dead-ends": changes.dead_ends,
        "lines": lambda: recall.single_lines("heldout"),
        "recall": lambda: recall.recall(split),
        "guard": lambda: guard.score(split, show_mistakes=split == "dev"),
    }
    for part in parts or PARTS:
        scorers[part]()


main()
