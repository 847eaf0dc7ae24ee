"""decide."""

import sys
from pathlib import Path

import click

from jevwatch.capture import question
from jevwatch.cli.common import json_option, say, say_json
from jevwatch.config import repository, user
from jevwatch.engine.choose import engine_for
from jevwatch.engine.model import files
from jevwatch.errors import EngineDownError, JevwatchError
from jevwatch.memory.project import locate
from jevwatch.store.labels import StoredCorrection
from jevwatch.store.spend import StoredMeter


@click.command(
    epilog="""Example: echo '{"user": "Never log emails.", "assistant": "Noted."}' | jevwatch decide --json"""
)
@json_option
def decide(as_json: bool) -> None:
    """For each JSON line on stdin, print what the daemon would do. Nothing is saved.

    A line is {"user", "assistant", "previous"?, "existing"?: [{"id", "kind", "text"}]}. One that cannot be read gets an
    answer with "error", so that answers stay in step, and the exit status is 1.
    """
    config = user.load()
    settings = repository.tightened(config.settings, locate(Path.cwd(), config.projects).keeper)
    files.ensure(settings["model_dir"])
    engine, is_clean = engine_for(settings, None, StoredMeter(), StoredCorrection()), True
    for number, raw in enumerate(sys.stdin.buffer, 1):
        if not raw.strip():
            continue
        try:
            answer = question.answer(question.parse(raw), engine, settings)
        except EngineDownError:
            raise
        except JevwatchError as error:
            is_clean = False
            say(f"Line {number}: {str(error).rstrip('.')}.", err=True)
            say_json([{"error": f"line {number}: {error}"}] if as_json else [])
            continue
        if as_json:
            say_json([answer])
        else:
            lines = "".join(f"\n  [{line['kind']}] {line['text']}  ({line['reason']})" for line in answer["lines"])
            say(f"{answer['action']} (p={answer['p']:.2f}){lines}")
            if "note" in answer:
                say(f"  {answer['note']}")
    sys.exit(0 if is_clean else 1)
