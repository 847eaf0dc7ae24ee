"""Answer PreToolUse, and log the verdict. The answer is never `allow`, which would skip the client's own checks."""

import os
import sqlite3
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from jevwatch.assist.guard.call import TOOLS, Call
from jevwatch.assist.guard.verdict import Verdict, decide
from jevwatch.assist.library import Library
from jevwatch.notebook import Notebook
from jevwatch.store import events, passes
from jevwatch.text import printable

SECONDS = 1.2
"""The relay waits for two. The rest is for a busy machine, and for the step that is under way when time is up."""
_NOT_STOPPED = "The call was not stopped. If it did break a rule, tell the user."


def answer(notebook: Notebook, library: Library, client: str, payload: Mapping[str, Any]) -> dict[str, Any]:
    if payload.get("tool_name") not in TOOLS or not isinstance(payload.get("tool_input"), dict):
        return {}
    began = time.perf_counter()
    call = Call(payload["tool_name"], payload["tool_input"], Path(os.path.realpath(payload["cwd"])))
    verdict = decide(notebook, library, call, client, SECONDS)
    is_let_through, is_paused = False, notebook.checkout.opt_in and notebook.checkout.opt_in.is_paused()
    with suppress(sqlite3.OperationalError):  # A busy database must not cost the verdict.
        is_let_through = verdict.decision in ("ask", "deny") and passes.use(notebook.db, notebook.project, call.code)
        if verdict.decision != "pass" or verdict.findings:
            events.add(
                notebook.db,
                notebook.project,
                "guard",
                call.code,
                call="" if is_paused else call.summary,
                verdict="allowed" if is_let_through else verdict.decision,
                rule=verdict.rule,
                reason="" if is_paused else verdict.reason,
                p=round(verdict.p, 3),
                ms=round(1000 * (time.perf_counter() - began), 1),
                client=client,
            )
    return {} if is_let_through or verdict.decision == "pass" else _output(verdict, call)


def _output(verdict: Verdict, call: Call) -> dict[str, Any]:
    reason = printable(f"jevwatch: {verdict.reason}")
    if verdict.decision == "warn":
        context = f"<jevwatch-memory>\n{reason} {_NOT_STOPPED}\n</jevwatch-memory>"
        return {
            "systemMessage": reason,
            "hookSpecificOutput": {"hookEventName": "PreToolUse", "additionalContext": context},
        }
    if verdict.decision == "deny":
        reason += (
            f" Do not work around this. The user can let this very call through once by running "
            f"`jevwatch guard allow {call.code}` in their own terminal, in this project."
        )
    decision = {"permissionDecision": verdict.decision, "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}
