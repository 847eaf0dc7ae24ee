"""turns."""

import sys
from pathlib import Path

import click
import orjson

from jevwatch.cli.common import json_option, say
from jevwatch.ingest.scan import find_logs, read_turns
from jevwatch.text import one_line, shortened

_FIELDS = ("tool", "session", "id", "ts", "cwd", "user", "assistant")


@click.command(epilog="Example: jevwatch turns ~/.codex --json")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@json_option
def turns(paths: tuple[Path, ...], as_json: bool) -> None:
    """Print the turns in the given logs or folders, or in all logs. Nothing is scrubbed, and nothing is stored."""
    for turn in read_turns(find_logs(paths), on_problem=lambda problem: say(problem, err=True)):
        if as_json:
            row = {field: getattr(turn, field) for field in _FIELDS} | (
                {"context": turn.context} if turn.context else {}
            )
            sys.stdout.buffer.write(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE))
        else:
            user, reply = (shortened(one_line(text[:1000]), 110) for text in (turn.user, turn.assistant))
            say(f"{turn.ts}  {turn.tool}  {turn.cwd}\n  > {user}\n  < {reply}")
    sys.stdout.flush()
