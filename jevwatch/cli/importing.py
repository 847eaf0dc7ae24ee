"""import."""

from collections import Counter
from pathlib import Path

import click

from jevwatch.capture.importing import judging, sources
from jevwatch.capture.importing.judging import Outcome
from jevwatch.cli.common import enabled_here, here, json_option, say, say_json
from jevwatch.config import user
from jevwatch.engine.model import files


@click.command("import", epilog="Example: jevwatch import --from claude-md,claude-auto-memory --apply")
@click.option("--from", "lists", metavar="LIST", multiple=True, help="Sources or markdown files, with commas between.")
@click.option(
    "--memory-dir",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Where Claude's auto memory is, if not in its usual place.",
)
@click.option("--apply", is_flag=True, help="Write the lines. Without this, only show them.")
@json_option
def import_lines(lists: tuple[str, ...], memory_dir: Path | None, apply: bool, as_json: bool) -> None:
    """Take lines from instruction files. They are only read, and nothing leaves this machine.

    The sources are claude-md, agents-md and cursor-rules, and on request claude-auto-memory, codex-memories and
    jev-memory.
    """
    notebook = enabled_here() if apply else here()
    names = [name.strip() for names in lists for name in names.split(",") if name.strip()] or sources.DEFAULT
    found = sources.find(notebook.checkout, names, memory_dir)
    if not found:
        say(f"Nothing to import: no file of {', '.join(names)} was found.", err=as_json)
        return
    if apply:
        notebook.check_writable()
    files.ensure(user.load().settings["model_dir"])
    counts: Counter[str] = Counter()
    for outcome in judging.plan(notebook, found):
        if apply:
            judging.carry_out(notebook, outcome.ruling)
        counts[outcome.ruling.action] += 1
        _show(outcome, notebook.checkout.root, as_json)
    if not as_json:
        saved = "saved" if apply else "to save"
        say(f"{counts['save']} {saved}, {counts['review']} for `jevwatch review`, {counts['skip']} skipped.")
        if not apply:
            say("Nothing was written. Add --apply to do it.")


def _show(outcome: Outcome, root: Path, as_json: bool) -> None:
    source, row, ruling = outcome
    fact, name = ruling.fact, str(source.path).removeprefix(f"{root}/")
    if as_json:
        verdict = {"action": ruling.action, "reason": ruling.reason, "duplicate_of": ruling.duplicate_of}
        say_json([{"file": name, "line": row, "kind": fact.kind, "text": fact.text} | verdict])
    else:
        reason = "" if ruling.action == "save" else f"  ({ruling.reason})"
        say(f"{ruling.action:6}  {name}:{row}  [{fact.kind}] {fact.text}{reason}")
