"""Answer one hook call. Claude Code and Codex send the same payloads and take the same output."""

import json
import sqlite3
import time
from contextlib import suppress
from typing import Any

from jevwatch.assist import framing, news, recall
from jevwatch.assist.guard import hook as guard
from jevwatch.assist.library import Library
from jevwatch.assist.recall import Recalled
from jevwatch.config import user
from jevwatch.engine.model import files
from jevwatch.errors import NotNowError
from jevwatch.memory.project import locate
from jevwatch.notebook import Notebook
from jevwatch.scrub import scrub
from jevwatch.store import events
from jevwatch.store.db import Db
from jevwatch.text import one_line, printable, shortened, well_formed

Output = dict[str, Any]
EMBEDDING_SECONDS = 1.0
"""What a hook may spend on lines that are new to it; the rest are embedded in the background."""
_NOT_TYPED = ("<task-notification>", "<send_user_message_question_reply>")


def answer(db: Db, library: Library, client: str, raw: bytes) -> Output:
    """Nothing for a payload that is not understood, or a project that is not enabled."""
    try:
        payload = json.loads(raw)
        checkout, event = locate(payload["cwd"], user.load().projects), payload["hook_event_name"]
    except (ValueError, RecursionError, KeyError, TypeError):
        return {}
    if not checkout.opt_in:
        return {}
    notebook, session = Notebook(db, checkout), str(payload.get("session_id"))
    if event == "PreToolUse":
        return guard.answer(notebook, library, client, payload)
    if event == "SessionStart":
        library.missed_start.discard(session)
        return _start(notebook, library)
    if event == "UserPromptSubmit" and isinstance(prompt := payload.get("prompt"), str):
        return {} if prompt.startswith(_NOT_TYPED) else _prompt(notebook, library, well_formed(prompt), session)
    return {}


def _start(notebook: Notebook, library: Library) -> Output:
    recalled = Recalled([], [])
    with suppress(NotNowError):  # The news says why.
        recalled = recall.always_on(library.shelf(notebook))
    withheld = [news.withholding(len(recalled.withheld))] if recalled.withheld and files.is_ready() else []
    return _output("SessionStart", recalled, news.at_start(notebook) + withheld)


def _prompt(notebook: Notebook, library: Library, prompt: str, session: str) -> Output:
    began, recalled, messages = time.perf_counter(), Recalled([], []), []
    with suppress(NotNowError):  # Said at the session's start, and by `status`.
        if files.is_ready():
            recalled = recall.for_prompt(library.shelf(notebook), prompt, EMBEDDING_SECONDS)
        if session in library.missed_start:
            library.missed_start.discard(session)
            recalled = recall.with_always_on(library.shelf(notebook), recalled)
    with suppress(sqlite3.OperationalError):
        messages = news.since_last_prompt(notebook, [line.id for line, _ in recalled.withheld])
        is_paused = notebook.checkout.opt_in and notebook.checkout.opt_in.is_paused()
        events.add(
            notebook.db,
            notebook.project,
            "recall",
            prompt="" if is_paused else shortened(one_line(scrub(prompt[:4000])), 200),
            served=[{"id": line.id, "p": round(p, 2)} for line, p in recalled.served],
            withheld=[{"id": line.id, "reason": reason} for line, reason in recalled.withheld],
            ms=round(1000 * (time.perf_counter() - began), 1),
        )
    return _output("UserPromptSubmit", recalled, messages)


def _output(event: str, recalled: Recalled, messages: list[str]) -> Output:
    output: Output = {}
    if recalled.served:
        context = framing.context([found.line for found in recalled.served], recalled.left_out)
        output["hookSpecificOutput"] = {"hookEventName": event, "additionalContext": context}
    if messages:
        output["systemMessage"] = printable(shortened(one_line("jevwatch: " + " ".join(messages)), 600))
    return output
