"""Decide what to do about one call."""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from jevwatch.assist import framing, referee
from jevwatch.assist.guard import actions
from jevwatch.assist.guard.call import Call, Reading
from jevwatch.assist.guard.deadline import Deadline, TooLongError
from jevwatch.assist.guard.judging import ASK_FROM, SURE_FROM, Finding, Judging
from jevwatch.assist.guard.tamper import Tamper
from jevwatch.assist.guard.wording import wording
from jevwatch.assist.library import Library
from jevwatch.assist.shelf import Shelf
from jevwatch.config import repository, user
from jevwatch.config.settings import GUARD_MODES
from jevwatch.errors import NotNowError
from jevwatch.memory import file
from jevwatch.memory.document import Document
from jevwatch.memory.project import Checkout
from jevwatch.notebook import Notebook
from jevwatch.scrub import scrub
from jevwatch.text import one_line, shortened

Decision = Literal["pass", "warn", "ask", "deny"]
_MOST_NAMED = 3
TOO_LONG = "This call is too long to be checked against the project's rules in time. Split it into smaller ones."


class Verdict(NamedTuple):
    decision: Decision
    reason: str = ""
    p: float = 0
    rule: str = ""
    findings: Sequence[Finding] = ()
    """Every rule that was weighed, broken or not."""


def decide(notebook: Notebook, library: Library, call: Call, client: str, seconds: float = math.inf) -> Verdict:
    deadline, mode = Deadline(seconds), mode_of(notebook.checkout)
    if mode == "off":
        return Verdict("pass")
    stop: Decision = "deny" if client == "codex" else "ask"  # Codex cannot ask, and would run the call.
    shelf = _shelf(notebook, library)
    with_commits = any(wording(shelf.index.texts[row]).is_about_committing for row in shelf.rules)
    reading = Reading(call, Deadline(deadline.left * 0.6), with_commits=with_commits)
    memory_file = _memory_file(notebook.checkout)
    with suppress(TooLongError):  # Judging then finds no time left either, and says so.
        if deed := Tamper(notebook.checkout, memory_file, deadline).attempt(reading):
            return Verdict(stop, f"This call would {deed}. That is for the user to decide.", 1)
    judging = Judging(shelf, actions.of(reading, notebook.checkout.root, memory_file), deadline)
    findings = _refereed(judging.findings, notebook.checkout, deadline)
    if broken := [finding for finding in findings if finding.p >= ASK_FROM]:
        reason = " ".join(map(_explained, broken[:_MOST_NAMED]))
        return Verdict(_decision(broken[0], mode, client), reason, broken[0].p, broken[0].rule.id, findings)
    if not reading.is_whole or not judging.is_whole:
        return Verdict("warn" if mode == "warn" else stop, TOO_LONG)
    return Verdict("pass", p=findings[0].p if findings else 0, findings=findings)


def _refereed(findings: list[Finding], checkout: Checkout, deadline: Deadline) -> list[Finding]:
    """With Jev's word on the close calls. Nothing is sent from a project that is paused, or not enabled."""
    is_settled = not referee.is_on() or any(finding.p >= SURE_FROM for finding in findings)
    if is_settled or not checkout.opt_in or checkout.opt_in.is_paused():
        return findings
    cases = {(finding.rule.text, finding.action): finding for finding in findings}
    referee.consult({case: finding.p for case, finding in cases.items()}, deadline.left)
    return sorted((f._replace(p=referee.ruling(case, f.p)) for case, f in cases.items()), key=lambda f: -f.p)


def mode_of(checkout: Checkout) -> str:
    settings = user.load().settings
    try:
        return str(repository.tightened(settings, checkout.root)["guard.mode"])
    except (NotNowError, OSError):  # The broken file may have asked for more than the user's setting.
        return str(max(settings["guard.mode"], "ask", key=GUARD_MODES.index))


def _decision(finding: Finding, mode: str, client: str) -> Decision:
    is_sure = finding.p >= SURE_FROM
    if mode == "warn":
        return "warn"
    if client == "codex":
        return "deny" if is_sure or mode == "block" else "warn"
    return "deny" if mode == "block" and is_sure and not finding.rule.objection else "ask"


def rule_shown(finding: Finding) -> str:
    """The agent reads this too, so a withheld rule goes by its id alone."""
    rule = finding.rule
    return f"id:{rule.id}, whose text is withheld (see `jevwatch list`)" if rule.objection else framing.quoted(rule)


def _action_shown(finding: Finding) -> str:
    """It may come from a script in the repository, so it is kept short and cannot close our wrapper."""
    action = finding.action.removeprefix("$ ").removesuffix(" ::")
    action, via = (shortened(one_line(scrub(text)), 160).replace("</", "‹/") for text in (action, finding.via))
    return f"`{action}`" + (f" (in {via})" if via else "")


def _explained(finding: Finding) -> str:
    breaks = "breaks" if finding.p >= SURE_FROM else "may break"
    return f"{_action_shown(finding)} {breaks} a rule of this project: {rule_shown(finding)}."


def _memory_file(checkout: Checkout) -> Path:
    """While the repository's settings cannot be read, the file is taken to have its usual name."""
    try:
        return checkout.memory_file
    except NotNowError:
        return checkout.keeper / repository.DEFAULT_FILE


class _Lenient(Notebook):
    def document(self) -> Document:
        path = _memory_file(self.checkout)
        if path.is_symlink():
            raise NotNowError(f"{path} leads out of the project.")
        return file.read(path)


def _shelf(notebook: Notebook, library: Library) -> Shelf:
    """A broken settings file, or a damaged memory file, leaves the rules in force that were last seen."""
    try:
        return library.shelf(notebook)
    except NotNowError:
        last = library.last_shelf(notebook)
        if last and not _memory_file(notebook.checkout).is_file():
            return last
    try:
        return library.shelf(_Lenient(notebook.db, notebook.checkout))
    except NotNowError:
        if last:
            return last
        raise
