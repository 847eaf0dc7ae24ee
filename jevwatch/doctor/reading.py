"""Check that the clients' logs are found and understood."""

import os
import time
from collections import Counter

from jevwatch import clock
from jevwatch.capture.intake import earliest_opt_in
from jevwatch.doctor.finding import Finding, Findings
from jevwatch.ingest.discover import Log, find_logs
from jevwatch.ingest.files import COMPRESSED
from jevwatch.ingest.position import Position
from jevwatch.ingest.problems import Problem
from jevwatch.ingest.tailer import MAX_SWEEP
from jevwatch.notebook import Notebook
from jevwatch.process import presence
from jevwatch.store import logs as stored
from jevwatch.store.db import Db
from jevwatch_adapters import installed_adapters

_ADVICE: dict[str, str] = {
    Problem.NO_TURNS: "The client's format may be new. Upgrade jevwatch, then run `jevwatch run --replay --since 7d`.",
    Problem.DAMAGED: "Only those records were skipped. If this goes on, upgrade jevwatch.",
    Problem.TOO_LONG: "Only those records were skipped.",
    Problem.NOT_STORED: "It is tried again by itself. If this goes on, check the disk.",
    Problem.NO_NOTICES: "Logs are polled instead, which is slower. On Linux, raise fs.inotify.max_user_watches.",
    Problem.UNREADABLE: "It is tried again by itself. If this goes on, check its owner and mode.",
}


def logs(notebook: Notebook) -> Findings:
    found = find_logs()
    if counts := Counter(log.tool for log in found if log.tool):
        yield Finding("ok", "Found " + " and ".join(f"{count} of {tool}" for tool, count in counts.items()) + ".")
    else:
        roots = ", ".join(str(root) for adapter in installed_adapters() for root in adapter.roots())
        yield Finding(
            "warn",
            f"None in {roots}.",
            "If you have used a client, set CODEX_HOME or CLAUDE_CONFIG_DIR as it has them.",
        )
    if closed := [log.path for log in found if not log.tool or not os.access(log.path, os.R_OK)]:
        yield Finding("fail", f"{len(closed)} cannot be read, such as {closed[0]}.", "Give your user read access.")
    if presence.is_running() and (unread := _unread(notebook.db, found)):
        text = f"The daemon has not opened {len(unread)}, such as {unread[-1].path}."
        yield Finding("warn", text, "If it has just started, wait. Otherwise see `jevwatch service logs`.")


def _unread(db: Db, found: list[Log]) -> list[Log]:
    """Those that can hold a live turn, and that even the slowest sweep has had time to find."""
    known = {position.path for _, data in stored.positions(db) if (position := Position.decode(data))}
    start, end = earliest_opt_in(), time.time() - 2 * MAX_SWEEP
    return [log for log in found if start < log.mtime < end and str(log.path).removesuffix(COMPRESSED) not in known]


def formats(notebook: Notebook) -> Findings:
    recent = [problem for problem in stored.problems(notebook.db) if problem.ts >= clock.when("7d")]
    for name, count in Counter(problem.problem for problem in recent).items():
        last = next(problem for problem in recent if problem.problem == name)
        text = f"{name.capitalize()}, in {count} log(s); last at {clock.local(last.ts)}: {last.detail}"
        yield Finding("fail" if name == Problem.NO_TURNS else "warn", text, _ADVICE.get(name, ""))
    if not recent:
        yield Finding("ok", "Nothing went unread in the last 7 days.")
