"""Check that the right daemon runs, and will again after a reboot."""

import time

from jevwatch.assist import ping
from jevwatch.doctor.finding import Finding, Findings
from jevwatch.notebook import Notebook
from jevwatch.process import presence
from jevwatch.service import manager
from jevwatch.service.manager import by_hand

START_SECONDS = 5.0
"""Long enough for a daemon that has just been started to listen."""
_INSTALL = "Run `jevwatch service install`."
_RESTART = "Run `jevwatch service install`, which restarts it; or restart `jevwatch run` from this shell."


def service(_: Notebook) -> Findings:
    ours = manager()
    if not ours.is_available():
        yield Finding("warn", f"No {ours.name} runs for this user, so nothing starts the daemon at login.", by_hand())
    elif not ours.is_installed():
        yield Finding("warn", "It is not installed, so nothing starts the daemon at login.", _INSTALL)
    elif not ours.serves_this_home():
        yield Finding("warn", f"{ours.path} serves another JEVWATCH_HOME or XDG_STATE_HOME than this shell.", _INSTALL)
    elif ours.is_active():
        _wait_for_answer()
        yield Finding("ok", f"{ours.path} is running.")
    else:
        fix = f"`jevwatch service logs` says why. {_INSTALL}"
        yield Finding("warn" if presence.is_running() else "fail", f"{ours.path} is not running.", fix)


def _wait_for_answer() -> ping.Identity | None:
    deadline = time.monotonic() + START_SECONDS
    while not (identity := ping.ask()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return identity


def daemon(_: Notebook) -> Findings:
    if not presence.is_running():
        fix = _INSTALL if manager().is_available() else by_hand()
        yield Finding("fail", "It is not running, so nothing is saved, recalled or guarded.", fix)
        return
    theirs, ours = _wait_for_answer(), ping.own()
    if not theirs:
        yield Finding("fail", "It runs, but does not answer hooks.", f"If `run --once` is at work, wait. {_RESTART}")
    elif theirs.version != ours.version:
        yield Finding("fail", f"Version {theirs.version} is running, but {ours.version} is installed.", _RESTART)
    elif unwatched := [root for root in ours.log_roots if root not in theirs.log_roots]:
        text = f"It does not watch {', '.join(unwatched)}: it has another CODEX_HOME or CLAUDE_CONFIG_DIR."
        yield Finding("fail", text, _RESTART)
    else:
        yield Finding("ok", f"Version {theirs.version} answers, as process {theirs.pid}.")
