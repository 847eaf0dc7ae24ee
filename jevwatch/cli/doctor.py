"""doctor."""

from pathlib import Path

import click

from jevwatch.cli.common import json_option, say, say_json
from jevwatch.doctor import examine

_MARKS = {"ok": "ok", "warn": "note", "fail": "FAIL"}


@click.command(epilog="Example: jevwatch doctor")
@json_option
@click.pass_context
def doctor(context: click.Context, as_json: bool) -> None:
    """Check each link from log to hook, and say how to fix what fails. The exit status is 1 if anything does."""
    findings = list(examine(Path.cwd()))
    failures = sum(finding.level == "fail" for _, finding in findings)
    if as_json:
        say_json([{"ok": not failures, "checks": [{"check": name} | each._asdict() for name, each in findings]}])
    else:
        for name, finding in findings:
            say(f"{_MARKS[finding.level]:<5}{name:<9} {finding.text}")
            if finding.fix:
                say(f"{'':<15}{finding.fix}")
        say(f"\n{failures} check(s) failed." if failures else "\nNothing failed.")
    context.exit(1 if failures else 0)
