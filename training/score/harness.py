"""What the scorers share."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jevwatch.memory.line import Memory, render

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


@contextmanager
def served(lines: dict[str, tuple[str, str]]) -> Iterator[tuple[Path, Callable[..., Row]]]:
    """A scratch project whose lines arrived by git, with a daemon. Gives its folder, and a way to call its hook."""
    with TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "project"
        env = os.environ | {name: f"{scratch}/{name}" for name in ("JEVWATCH_HOME", "CODEX_HOME", "CLAUDE_CONFIG_DIR")}
        subprocess.run(["git", "init", "-qb", "work", root], check=True)
        memories = [
            Memory(f"l{number:0>5}", kind, text, "2026-01-01T00:00:00.000Z") for number, (kind, text) in lines.items()
        ]
        (root / "JEVMEM.md").write_text("".join(render(memory) + "\n" for memory in memories), encoding="utf-8")
        for command in (
            ["enable"],
            ["search", "anything"],
        ):  # The search embeds the lines, as the daemon does at its start.
            subprocess.run([*JEVWATCH, *command], cwd=root, env=env, stdout=subprocess.DEVNULL, check=True)
        hooks = json.loads((root / ".claude/settings.local.json").read_bytes())["hooks"]

        def call(event: str, **fields: object) -> Row:
            payload = json.dumps({"session_id": "score", "cwd": str(root), "hook_event_name": event} | fields).encode()
            command = hooks[event][0]["hooks"][0]["command"]
            return json.loads(
                subprocess.run(command, shell=True, cwd=root, input=payload, capture_output=True).stdout or "{}"
            )

        with subprocess.Popen([*JEVWATCH, "run"], env=env, stderr=subprocess.DEVNULL) as daemon:
            try:
                while daemon.poll() is None and not Path(scratch, "JEVWATCH_HOME/daemon.sock").exists():
                    time.sleep(0.1)
                yield root, call
            finally:
                daemon.terminate()
