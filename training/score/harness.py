"""What the scorers share."""

import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Row = dict[str, Any]
JEVWATCH = [sys.executable, "-m", "jevwatch"]


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]


def decide(rows: Sequence[Row]) -> list[Row]:
    """Through `jevwatch decide`, so with whichever engine the config names."""
    asked = "".join(
        json.dumps({k: row.get(k) for k in ("user", "assistant", "previous", "existing")}) + "\n" for row in rows
    )
    done = subprocess.run([*JEVWATCH, "decide", "--json"], input=asked.encode(), stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in done.stdout.splitlines()]


def report(what: str, hits: Iterable[object]) -> None:
    outcomes = [bool(hit) for hit in hits]
    print(f"  {what:<58}{sum(outcomes):>4}/{len(outcomes):<5}{sum(outcomes) / max(1, len(outcomes)):7.1%}")
