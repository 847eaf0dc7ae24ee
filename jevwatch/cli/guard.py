"""guard test, guard log and guard allow."""

from pathlib import Path

import click

from jevwatch.cli.common import enabled_here, here, json_option, say, say_json
from jevwatch.errors import JevwatchError
from jevwatch.store import events, passes


@click.group(epilog='Example: jevwatch guard test "git push --force"')
def guard() -> None:
    """Try the guard, read its verdicts, and let a call through."""


@guard.command(
    epilog='Example: jevwatch guard test --edit src/cart.ts "total = parseFloat(price)"',
    context_settings={"ignore_unknown_options": True, "allow_interspersed_args": True},
)
@click.argument("text", nargs=-1, required=True, type=click.UNPROCESSED)
@click.option("--edit", "path", metavar="PATH", help="Take TEXT as new lines of this file, not as a command.")
@click.option("--client", type=click.Choice(["claude", "codex"]), default="claude", help="Whose verdict to give.")
@json_option
def test(text: tuple[str, ...], path: str | None, client: str, as_json: bool) -> None:
    """Show what the guard would do about a shell command or an edit. Nothing is run or logged."""
    from jevwatch.assist.guard import verdict
    from jevwatch.assist.guard.call import Call
    from jevwatch.assist.library import Library

    notebook, words = here(), " ".join(text)
    given = {"file_path": path, "new_string": words} if path else {"command": words}
    found = verdict.decide(notebook, Library(), Call("Edit" if path else "Bash", given, Path.cwd()), client)
    mode = verdict.mode_of(notebook.checkout)
    if as_json:
        weighed = [{"rule": finding.rule.id, "p": round(finding.p, 3)} for finding in found.findings]
        row = {"verdict": found.decision, "rule": found.rule, "reason": found.reason, "p": round(found.p, 3)}
        say_json([row | {"mode": mode, "weighed": weighed}])
        return
    say(f"{found.decision}: {found.reason or ('The guard is off.' if mode == 'off' else 'No rule stands against it.')}")
    for finding in found.findings:
        say(f"  {finding.p:.2f}  {verdict.rule_shown(finding)}")
    if not notebook.checkout.opt_in:
        say(f"{notebook.project} is not enabled, so no call is checked there. Run `jevwatch enable`.", err=True)


@guard.command(epilog="Example: jevwatch guard log -n 5")
@click.option("-n", "--limit", type=click.IntRange(1, 100_000), default=20, help="How many verdicts to show.")
@click.option("--all", "everything", is_flag=True, help="Include calls that were weighed and passed.")
@json_option
def log(limit: int, everything: bool, as_json: bool) -> None:
    """Show the guard's latest verdicts, oldest first."""
    notebook = here()
    logged = events.latest(notebook.db, notebook.project, "guard", limit if everything else 100_000)
    shown = [event for event in logged if everything or event.detail["verdict"] != "pass"][:limit][::-1]
    if as_json:
        say_json({"ts": event.ts, "code": event.subject, **event.detail} for event in shown)
        return
    for event in shown:
        say(f"{event.ts[:19]}Z  {event.subject}  {event.detail['verdict']:<7}  {event.detail['call']}")
        if event.detail["reason"]:
            say(f"    {event.detail['reason']}")
    if not shown:
        say("The guard has not objected to any call here.")


@guard.command(epilog="Example: jevwatch guard allow 3f9a1c07be")
@click.argument("code")
def allow(code: str) -> None:
    """Let a call that was denied through once. CODE is in the denial and in `guard log`."""
    notebook, code = enabled_here(), code.strip().lower()
    logged = events.latest(notebook.db, notebook.project, "guard", 1, code)
    if not logged:
        raise JevwatchError(f"No call in {notebook.project} has the code {code!r}. See `jevwatch guard log`.")
    passes.grant(notebook.db, notebook.project, code)
    say(f"This call may run once in the next {passes.MINUTES} minutes. Tell the agent to try it again.")
    say(f"  {logged[0].detail['call']}")
